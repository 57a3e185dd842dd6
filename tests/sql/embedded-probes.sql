--@ needs embedded
-- The shapes of what clients ask as they connect.
EXEC [sys].sp_oledb_ro_usrname
--> |
--> N|dbo
GO
select collationname(0x0904D00034) AS c, (@@microsoftversion / 0x1000000) & 0xff AS major, has_dbaccess('msdb') AS access
--> c|major|access
--> SQL_Latin1_General_CP1_CI_AS|16|1
GO
select name from sys.syscharsets where id = convert(tinyint, databasepropertyex(db_name(), 'sqlcharset'))
--> name
--> iso_1
GO
SELECT dtb.name AS [Name], dtb.state AS [State] FROM master.sys.databases dtb WHERE state_desc = 'ONLINE'
--> Name|State
--> warehouse|0
GO
SET ROWCOUNT 0 SET TEXTSIZE 2147483647 SET NOCOUNT OFF SET LOCK_TIMEOUT -1 SET STATISTICS TIME OFF
SET TRANSACTION ISOLATION LEVEL READ COMMITTED SET ANSI_NULLS, ANSI_PADDING ON
SELECT @@LOCK_TIMEOUT AS a, ISNULL(SESSIONPROPERTY('ANSI_NULLS'), 0) AS b, CONVERT(NVARCHAR(36), CONTEXT_INFO()) AS c
--> a|b|c
--> -1|1|NULL
GO
DECLARE @edition sysname;
IF @edition IS NULL SELECT 'TCP' AS ConnectionProtocol
--> DatabaseEngineType|DatabaseEngineEdition|ProductVersion|MicrosoftVersion|IsFabricServer|Collation
--> 1|2|16.0.1000.6|268436456|0|SQL_Latin1_General_CP1_CI_AS
--> host_platform
--> Linux
--> ConnectionProtocol
--> TCP
GO
IF (@@microsoftversion > 0) SELECT 0 AS AdminConnection, 0 AS SmoEnabled
--> AdminConnection|SmoEnabled
--> 0|1
GO
create table #SVer(ID int) insert #SVer exec xp_msver SELECT 1 AS [Server_Urn]
--> Server_Name|Server_Urn|*|*|VersionMajor|*|*|*|*|*|*|*|HostPlatform|*
--> scd-gateway|Server[@Name='scd-gateway']|*|*|16|*|*|*|*|*|*|*|Linux|*
GO
SELECT SERVERPROPERTY('EngineEdition'), (SELECT 1 AS SXI_PRESENT FROM sys.all_columns)
--> ||||||
--> 2|16.0.1000.6|RTM|*|*|*|0
GO
-- A user's own query is no probe, whatever it mentions.
SELECT 'SmoEnabled' AS word
--> word
--> SmoEnabled
