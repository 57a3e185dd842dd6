# Copies two rows into dbo.T through System.Data.SqlClient.
$ErrorActionPreference = 'Stop'
$rows = [System.Data.DataTable]::new()
$null = $rows.Columns.Add('n', [int]), $rows.Columns.Add('Wide'), $rows.Columns.Add('Narrow')
$null = $rows.Rows.Add(7, '東京', 'Zürich'), $rows.Rows.Add(8, [DBNull]::Value, [DBNull]::Value)

$copy = [System.Data.SqlClient.SqlBulkCopy]::new($env:SETTINGS)
$copy.DestinationTableName = 'dbo.T'
$rows.Columns | ForEach-Object { $null = $copy.ColumnMappings.Add($_.ColumnName, $_.ColumnName) }
$copy.WriteToServer($rows)
