"""Questions put to an experiment: which λ, which recommender, how sure, and who pays."""
