from gridvac_cli.main import main

main()
