import sys

from convlab_msp.cli import main

sys.exit(main())
