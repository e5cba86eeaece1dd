import sys

from sycl_suite.cli import main

sys.exit(main())
