from searchrisk.cli import main

main()
