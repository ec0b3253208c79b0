from opdiff.cli.main import main

main()
