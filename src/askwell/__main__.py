from askwell.cli.app import main

main()
