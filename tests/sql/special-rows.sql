-- Rows that are no members, and keys that the warehouse gives.
SET NOCOUNT ON;
CREATE TABLE dbo.Src (Id int, City varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(-1,1) PRIMARY KEY, Id int NOT NULL, City varchar(9), Starts date, Ends date);
INSERT INTO dbo.Src VALUES (1, 'Oslo'), (2, 'Bern');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.LoadShop @AsOf = '2026-01-01';
--! gave a new member the key -1.*scd.LoadUnknownMember 'Shop'
GO
-- A key of 0 that a load gave out is a member's.
EXEC scd.LoadUnknownMember 'Shop', @Show = 'SK';
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Src SET City = 'Riga';
EXEC scd.LoadShop @AsOf = '2026-01-02';
--> SK
--> -1
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|2|2|0|4|2
GO
-- New keys pass over a special one, and neither a load nor an undo touches its row.
CREATE TABLE dbo.Listed (SK int PRIMARY KEY, Id int, City varchar(9), Shop int, Starts date, Ends date);
CREATE TABLE dbo.Now (SK int, Id int);
CREATE TABLE dbo.Sales (N int, Id int, SK int, Shop int);
INSERT INTO dbo.Listed VALUES (2, -2, 'N/A', 2, NULL, NULL), (2147483647, -9, 'Late', 2147483647, NULL, NULL);
INSERT INTO dbo.Now VALUES (2, -2);
INSERT INTO dbo.Sales VALUES (1, 1, NULL, NULL), (2, 7, NULL, NULL), (3, NULL, 2, 2), (4, 7, 3, 3);
GO
EXEC scd.DefineDimension 'Listed', 'Listed', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @DurableKey = 'Shop', @CurrentTable = 'Now', @UnknownKey = '0, two';
--! @UnknownKey: 'two' is not a whole number
GO
EXEC scd.DefineDimension 'Listed', 'Listed', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @DurableKey = 'Shop', @CurrentTable = 'Now', @UnknownKey = ' 0,2 , 2147483647';
EXEC scd.LoadListed @AsOf = '2026-01-01';
EXEC scd.LoadUnknownMember 'Listed', @Show = 'SK';
EXEC scd.AssignFactKeys 'Listed', 'Sales', 'SK', 'Id', 'SYSDATETIME()', @FactDurableKey = 'Shop';
SELECT N, SK, Shop FROM dbo.Sales ORDER BY N;
DELETE FROM dbo.Sales WHERE N = 1;
EXEC scd.UndoLoad 'Listed';
SELECT SK FROM dbo.Listed UNION ALL SELECT -SK FROM dbo.Now ORDER BY SK;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 2|0|0|0|2|2
--> SK
--> 0
--> fact_rows|keys_changed|unknown_rows
--> 4|3|2
--> N|SK|Shop
--> 1|3|3
--> 2|0|-1
--> 3|2|2
--> 4|0|-1
--> load_id|kind|load_time|rows_removed|rows_restored
--> 1|load|2026-01-01 00:00:00|2|0
--> SK
--> -2
--> 0
--> 2
--> 2147483647
GO
-- Nor is a durable key given out again once its member has been deleted by hand.
EXEC scd.LoadListed @AsOf = '2026-01-01', @Output = 'NONE';
DELETE FROM dbo.Listed WHERE Id > 0;
EXEC scd.LoadListed @AsOf = '2026-01-02', @Output = 'NONE';
SELECT Shop FROM dbo.Listed WHERE Id > 0 ORDER BY Id;
--> Shop
--> 7
--> 8
