# Uses the gateway through System.Data.SqlClient, and prints what it saw as JSON.
$ErrorActionPreference = 'Stop'
$settings = "Server=tcp:127.0.0.1,$env:GATEWAY_PORT;Database=$env:GATEWAY_DATABASE;User ID=$env:GATEWAY_USER;" +
    "Password=$env:GATEWAY_PASSWORD;Encrypt=True;TrustServerCertificate=True;MultipleActiveResultSets=True;" +
    'Pooling=True;Max Pool Size=1;Connect Timeout=60'
$seen = @{ timeout = $null }
$connection = [System.Data.SqlClient.SqlConnection]::new($settings)
$connection.add_InfoMessage({ $seen.messages += $args[1].Message })
$connection.Open()

function New-Command($text, $type = 'Text') {
    $command = $connection.CreateCommand()
    $command.CommandText = $text
    $command.CommandType = $type
    $command.CommandTimeout = 300
    $command
}

function Read-Row($command) {
    $reader = $command.ExecuteReader()
    $null = $reader.Read()
    $values = [object[]]::new($reader.FieldCount)
    $null = $reader.GetValues($values)
    $reader.Close()
    $values
}

$reader = (New-Command 'EXEC scd.LoadShop').ExecuteReader([System.Data.CommandBehavior]::SchemaOnly)
$seen.described = "$($reader.GetName(0)) $($reader.GetFieldType(0).Name)"
$reader.Close()

$unread = (New-Command "SELECT REPLICATE(N'x', 100) FROM dbo.Digits a, dbo.Digits b, dbo.Digits c").ExecuteReader()
$load = New-Command 'scd.LoadDimension' 'StoredProcedure'
$status = $load.Parameters.Add('@status', [System.Data.SqlDbType]::Int)
$status.Direction = 'ReturnValue'
$null = $load.Parameters.AddWithValue('@Dimension', 'Shop')
$null = $load.Parameters.AddWithValue('@AsOf', [datetime]'2020-01-01')
$count = $load.Parameters.Add('@NewMembers', [System.Data.SqlDbType]::SmallInt)
$count.Direction = 'Output'
$seen.load = Read-Row $load
$seen.outputs = $status.Value, $count.Value
$seen.rows_beside_the_load = 0
while ($unread.Read()) { $seen.rows_beside_the_load++ }
$unread.Close()

$prepared = New-Command 'EXEC scd.LoadDimension @name'
$prepared.Parameters.Add('@name', [System.Data.SqlDbType]::NVarChar, 20).Value = 'Shop'
$prepared.Prepare()
$prepared.Transaction = $connection.BeginTransaction()
$seen.prepared = $prepared.ExecuteScalar(), $prepared.ExecuteScalar()
$prepared.Transaction.Commit()

try { (New-Command 'scd.LoadShoe' 'StoredProcedure').ExecuteNonQuery() }
catch [System.Data.SqlClient.SqlException] { $seen.error, $seen.severity = $_.Exception.Message, $_.Exception.Class }

if ($env:CANCELS) {
    $slow = New-Command 'scd.LoadSlow' 'StoredProcedure'
    $slow.CommandTimeout = 1
    try { $slow.ExecuteNonQuery() } catch [System.Data.SqlClient.SqlException] { $seen.timeout = $_.Exception.Number }
}

# The pool hands the same connection out again, reset: the second CREATE would fail otherwise.
$null = (New-Command 'CREATE TABLE #mine (n int)').ExecuteNonQuery()
$first = $connection.ClientConnectionId
$connection.Close()
$connection.Open()
$seen.same_connection = $first -eq $connection.ClientConnectionId
$null = (New-Command 'EXEC scd.LoadShop; CREATE TABLE #mine (n int)').ExecuteNonQuery()

$typed = Read-Row (New-Command 'SELECT * FROM dbo.Typed')
$seen.types = $typed | ForEach-Object { $_.GetType().Name }
$seen.values = ($typed[0..2] + $typed[3].ToString('yyyy-MM-dd HH:mm:ss.fff')) -join '|'
$seen | ConvertTo-Json
