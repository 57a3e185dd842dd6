# The test suite against Microsoft's SQL Server, with real calls over a linked server and Microsoft's drivers.
name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        version: [2019, 2022]
    env:
      SCD_TEST_WAREHOUSE: 127.0.0.1:1433
      SCD_TEST_USER: sa
    steps:
      - uses: actions/checkout@v4

      # On the host's network, the linked server reaches gateways that listen on loopback.
      - name: Start SQL Server
        run: |
          MSSQL_SA_PASSWORD="Aa1-$(openssl rand -hex 16)"
          export MSSQL_SA_PASSWORD
          echo "::add-mask::$MSSQL_SA_PASSWORD"
          echo "SCD_TEST_PASSWORD=$MSSQL_SA_PASSWORD" >> "$GITHUB_ENV"
          docker run --detach --name mssql --network host --env ACCEPT_EULA=Y --env MSSQL_SA_PASSWORD \
            mcr.microsoft.com/mssql/server:${{ matrix.version }}-latest

      - uses: mamba-org/setup-micromamba@v2

      - name: Install GCC and CMake
        run: |
          scripts/install-toolchain "$RUNNER_TEMP/toolchain"
          echo "$RUNNER_TEMP/toolchain/bin" >> "$GITHUB_PATH"

      - name: Build
        run: |
          scripts/install-dependencies test
          scripts/build

      # The server's image holds the ODBC driver, for its sqlcmd. The runner comes with Java, Maven and the .NET SDK.
      - name: Install Microsoft's drivers
        working-directory: ${{ runner.temp }}
        run: |
          docker cp mssql:/opt/microsoft/msodbcsql18 .
          mvn --batch-mode dependency:copy -Dartifact=com.microsoft.sqlserver:mssql-jdbc:13.4.0.jre11 -DoutputDirectory=.
          dotnet new console --output sqlclient --name Drivers --framework net8.0
          dotnet add sqlclient package Microsoft.Data.SqlClient --version 7.0.2
          dotnet publish sqlclient --runtime linux-x64 --self-contained false --output published
          {
            echo "SCD_TEST_ODBC_DRIVER=$(echo "$PWD"/msodbcsql18/lib64/libmsodbcsql-18.*)"
            echo "SCD_TEST_JDBC_DRIVER=$PWD/mssql-jdbc-13.4.0.jre11.jar"
            echo "SCD_TEST_SQLCLIENT=$PWD/published/Microsoft.Data.SqlClient.dll"
          } >> "$GITHUB_ENV"

      - name: Wait for SQL Server
        run: timeout 120 sh -c 'until docker logs mssql 2>&1 | grep -q "Recovery is complete"; do sleep 2; done'

      - name: Call over a linked server
        run: scripts/test tests/wrappers/test_linked_server.py

      - name: Run every test
        if: ${{ !cancelled() }}
        run: CI='' scripts/test
