--@ needs embedded
-- Where SQLite on its own would differ from SQL Server, and what the embedded warehouse refuses by name.
CREATE TABLE dbo.T (Id int, Code varchar(5) UNIQUE);
INSERT INTO dbo.T VALUES (1, NULL), (2, 'k1');
GO
INSERT INTO dbo.T VALUES (3, NULL);
--! duplicate
GO
INSERT INTO dbo.T VALUES (3, 'K1 ');
--! duplicate
GO
INSERT INTO dbo.T VALUES (3, N'東京');
--! varchar\(5\) cannot hold
--! dbo.T.Code
GO
SELECT CAST(N'é東' AS varchar(5)) AS a, LEN(N'😀') AS b, DATALENGTH(N'ab') AS c, CAST(N'a' AS varbinary(4)) AS d, 1.0 / 3 AS e,
    CAST(CAST('2026-01-01 10:00:00.003' AS datetime) AS datetime2(6)) AS f, CAST(CAST(1234.5678 AS money) AS varchar(10)) AS g,
    CAST(CAST('9999-12-31 23:59:59.9999999' AS datetime2) AS datetime2(0)) AS h, CAST(CAST('2026-03-04 15:06' AS datetime) AS varchar) AS i;
--> a|b|c|d|e|f|g|h|i
--> é?|2|4|0x6100|0.333333|2026-01-01 10:00:00.003333|1234.57|9999-12-31 23:59:59|Mar  4 2026  3:06PM
GO
SELECT COUNT(*) AS n FROM dbo.T WHERE (CASE WHEN Code = 'K1' THEN 'a' END + 'b') COLLATE Latin1_General_BIN2 = 'AB';
--> n
--> 0
GO
-- A misspelled clause must not leave the statement before it to run.
DELETE FROM dbo.T WHRE Id = 1;
--! near 'WHRE'
GO
DELETE FROM dbo.T OUTPUT deleted.Id WHERE Id = 1;
--! does not support
GO
DELETE FROM dbo.T; IF 1 = 1 PRINT 'x';
--! does not support IF
GO
SELECT COUNT(*) AS n FROM dbo.T;
--> n
--> 2
GO
MERGE dbo.T USING dbo.T AS s ON 1 = 1 WHEN MATCHED THEN DELETE;
--! does not support MERGE
GO
SELECT SOUNDEX('a');
--! does not support the function SOUNDEX
GO
CREATE TABLE dbo.G (Place geography);
--! does not support the type geography
GO
SELECT 1 WHERE 'a' COLLATE Japanese_CI_AI = 'A';
--! does not support the collation
GO
DECLARE @all varchar(20) = ''; SELECT @all = @all + CAST(Id AS varchar) FROM dbo.T;
--! builds up a variable
GO
SELECT CAST('01/02/2026' AS date);
--! ambiguous
GO
-- None of SQLite's own ways to other files is there.
ATTACH DATABASE 'other.db' AS other;
--! near 'ATTACH'
GO
VACUUM INTO 'other.db';
--! near 'VACUUM'
GO
PRAGMA writable_schema = ON;
--! near 'PRAGMA'
GO
SELECT load_extension('other');
--! does not support the function LOAD_EXTENSION
GO
SELECT * FROM sqlite_master;
--! Invalid object name
GO
CREATE TABLE dbo.[a"; DROP TABLE _objects; --] ([b'"]]] nvarchar(20) DEFAULT N'c'');--');
INSERT INTO dbo.[a"; DROP TABLE _objects; --] DEFAULT VALUES;
SELECT * FROM dbo.[a"; DROP TABLE _objects; --];
--> b'"]
--> c');--
GO
CREATE TABLE dbo.V (Id int, Version rowversion NOT NULL);
INSERT INTO dbo.V (Id) VALUES (1), (2);
UPDATE dbo.V SET Id = 3 WHERE Id = 1;
SELECT Id, Version, CAST(MIN_ACTIVE_ROWVERSION() AS bigint) AS next FROM dbo.V WHERE Version > 0x0000000000000002;
--> Id|Version|next
--> 3|0x0000000000000003|4
GO
SET ROWCOUNT 1;
UPDATE dbo.T SET Id = 0;
SET ROWCOUNT 0;
SELECT COUNT(*) AS n FROM dbo.T WHERE Id = 0;
--> n
--> 1
