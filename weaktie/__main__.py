import sys

from weaktie.cli import main

sys.exit(main())
