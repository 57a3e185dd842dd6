# The test suite against Microsoft's SQL Server, with real calls over a linked server.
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

      - name: Build
        run: |
          scripts/install-dependencies test
          scripts/build

      - name: Wait for SQL Server
        run: timeout 120 sh -c 'until docker logs mssql 2>&1 | grep -q "Recovery is complete"; do sleep 2; done'

      - name: Call over a linked server
        run: scripts/test tests/wrappers/test_linked_server.py

      - name: Run every test
        if: ${{ !cancelled() }}
        run: CI='' scripts/test
