"""An Airflow DAG that loads a dimension daily. The mssql connection `warehouse` may name the gateway or SQL Server."""

from datetime import datetime

from airflow import DAG
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

with DAG("load_dimensions", start_date=datetime(2026, 1, 1), schedule="@daily", catchup=False):
    SQLExecuteQueryOperator(
        task_id="load_dim_customer",
        conn_id="warehouse",
        sql="EXEC scd.LoadDimension @Dimension = N'DimCustomer', @RunID = %(run)s, @TaskID = %(task)s",
        parameters={"run": "{{ run_id }}", "task": "{{ ti.task_id }}"},
        autocommit=True,  # the wrappers refuse to run in a transaction
        retries=2,
    )
