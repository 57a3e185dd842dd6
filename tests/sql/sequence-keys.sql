--@ needs t-sql
CREATE SEQUENCE dbo.Keys AS int START WITH 1 INCREMENT BY 10;
GO
CREATE TABLE dbo.Src (Id int, City varchar(9));
CREATE TABLE dbo.Dim (SK int NOT NULL DEFAULT (NEXT VALUE FOR dbo.Keys) PRIMARY KEY, Id int, City varchar(9));
CREATE TABLE dbo.Control (SK int, Starts date, Ends date);
INSERT INTO dbo.Dim VALUES (1, 1, 'Oslo'), (50, 2, 'Bern');
INSERT INTO dbo.Control VALUES (1, '2025-01-01', NULL), (50, '2025-01-01', NULL);
INSERT INTO dbo.Src VALUES (1, 'Rome'), (3, 'Riga');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @ControlTable = 'Control';
EXEC scd.LoadShop @AsOf = '2026-01-01';
--! restart its sequence with 51
GO
ALTER SEQUENCE dbo.Keys RESTART WITH 51;
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
SELECT d.SK, City, Ends FROM dbo.Dim AS d JOIN dbo.Control AS c ON c.SK = d.SK ORDER BY d.SK;
EXEC scd.UndoLoad 'Shop';
--> SK|City|Ends
--> 1|Oslo|2026-01-01
--> 50|Bern|NULL
--> 51|Rome|NULL
--> 61|Riga|NULL
--> load_id|kind|load_time|rows_removed|rows_restored
--> 1|load|2026-01-01 00:00:00|2|1
