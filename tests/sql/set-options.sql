--@ needs t-sql
-- The caller's SET options neither reach a load nor are changed by it.
CREATE TABLE dbo.Src (Id int, A nvarchar(20), B nvarchar(20), Since varchar(10));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, Joined nvarchar(40), Since date, ValidFrom datetime NOT NULL, ValidTo datetime);
INSERT INTO dbo.Src VALUES (1, N'a', NULL, '2026-02-01'), (2, N'a', N'b', '2026-02-13'), (3, NULL, NULL, NULL);
GO
SET ROWCOUNT 1; SET TEXTSIZE 10; SET DATEFORMAT dmy; SET DATEFIRST 3; SET ANSI_NULLS OFF; SET CONCAT_NULL_YIELDS_NULL OFF;
SET NOCOUNT ON; SET QUOTED_IDENTIFIER OFF; SET XACT_ABORT ON; SET LOCK_TIMEOUT 12345;
GO
SET IMPLICIT_TRANSACTIONS ON;
GO
EXEC scd.DefineDimension 'Thing', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'Joined, Since', @Map = 'Joined = A + B',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo';
EXEC scd.LoadThing @AsOf = '2026-03-01';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 3|0|0|0|3|3
GO
SELECT @@TRANCOUNT AS depth, @@DATEFIRST AS first_day, @@LOCK_TIMEOUT AS patience,
    @@OPTIONS & (2 + 32 + 256 + 4096 + 16384) AS options;
--> depth|first_day|patience|options
--> 1|3|12345|16386
GO
COMMIT;
SET IMPLICIT_TRANSACTIONS OFF;
SELECT Id FROM dbo.Dim ORDER BY Id;
SET ROWCOUNT 0;
--> Id
--> 1
GO
SELECT Id, Joined, Since, ValidFrom FROM dbo.Dim ORDER BY Id;
--> Id|Joined|Since|ValidFrom
--> 1|NULL|2026-02-01|2026-03-01 00:00:00
--> 2|ab|2026-02-13|2026-03-01 00:00:00
--> 3|NULL|NULL|2026-03-01 00:00:00
GO
SET TRANSACTION ISOLATION LEVEL SNAPSHOT;
GO
-- A snapshot would date from before the lock. What @AfterLoad returns is dropped, whatever its type.
CREATE TABLE dbo.Seen (Level int);
GO
EXEC scd.DefineDimension 'Thing', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'Joined, Since', @Map = 'Joined = A + B',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @AfterLoad = 'SELECT CAST(1 AS sql_variant);
        INSERT INTO dbo.Seen SELECT transaction_isolation_level FROM sys.dm_exec_sessions WHERE session_id = @@SPID';
EXEC scd.LoadThing @Output = 'NONE';
SELECT Level, transaction_isolation_level AS after FROM dbo.Seen, sys.dm_exec_sessions WHERE session_id = @@SPID;
--> Level|after
--> 2|5
