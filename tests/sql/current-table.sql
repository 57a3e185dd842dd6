CREATE TABLE dbo.Src (Id int, City varchar(20), Staff int);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(20), Staff int, Starts date, Ends date);
CREATE TABLE dbo.Other (SK int, Id int);
CREATE TABLE dbo.Shops (RowId int IDENTITY(1,1), Id int, City varchar(6), Staff tinyint, Note varchar(9));
INSERT INTO dbo.Shops (Id, City, Note) VALUES (1, 'old', 'one'), (9, 'gone', 'nine');
INSERT INTO dbo.Src VALUES (1, 'Oslo', 5), (2, 'Bern', 5);
GO
CREATE VIEW dbo.Live AS SELECT Id, City FROM dbo.Dim
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Dim', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'Live';
--! @Target and @Source both name
--! @CurrentTable.*is a view
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'DBO.[src]';
--! @CurrentTable and @Source both name
GO
EXEC scd.DefineDimension 'Other', 'Other', 'Src', 'SK', 'Id';
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'Other';
--! is the @Target of Other
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Staff', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'Shops';
--! would delete the rows of dbo.Shops for Id = 9,
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Staff', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'Shops',
    @OpenEnd = '9999-12-31', @Confirm = 'Y';
EXEC scd.LoadShop @AsOf = '2026-01-01', @Execute = 'N', @Output = 'NONE';
SELECT (SELECT COUNT(*) FROM dbo.Dim) AS versions, MAX(Id) AS highest FROM dbo.Shops;
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> insert|Id = 1|NULL|2026-01-01 00:00:00|9999-12-31 00:00:00|City: Oslo; Staff: 5
--> insert|Id = 2|NULL|2026-01-01 00:00:00|9999-12-31 00:00:00|City: Bern; Staff: 5
--> current update|Id = 1|NULL|NULL|NULL|
--> current insert|Id = 2|NULL|NULL|NULL|
--> current delete|Id = 9|NULL|NULL|NULL|
--> versions|highest
--> 0|9
GO
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Daugavpils' WHERE Id = 2;
EXEC scd.LoadShop @AsOf = '2026-01-02';
--! current table, City is varchar\(6\).*too long.*Id = 2
GO
UPDATE dbo.Src SET City = 'Bern', Staff = 300 WHERE Id = 2;
EXEC scd.LoadShop @AsOf = '2026-01-02';
--! current table, Staff is tinyint.*Id = 2
GO
UPDATE dbo.Shops SET Note = 'typed';
EXEC scd.UndoLoad 'Shop';
--! Values of Note in the current table's rows.*: Id = 2\.
GO
UPDATE dbo.Shops SET Note = NULL WHERE Id = 2;
UPDATE dbo.Shops SET City = 'typed' WHERE Id = 1;
EXEC scd.UndoLoad 'Shop';
--! Rows of the current table.*: Id = 1\.
GO
UPDATE dbo.Shops SET City = 'Oslo' WHERE Id = 1;
EXEC scd.UndoLoad 'Shop';
SELECT RowId, Id, City, Staff, Note FROM dbo.Shops ORDER BY Id;
--> load_id|kind|load_time|rows_removed|rows_restored
--> 1|load|2026-01-01 00:00:00|2|0
--> RowId|Id|City|Staff|Note
--> 1|1|old|NULL|typed
--> 2|9|gone|NULL|nine
