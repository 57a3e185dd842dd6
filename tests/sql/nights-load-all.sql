-- Clerk follows Shop, which follows Land. Item stands alone.
CREATE TABLE dbo.Lands (Id int, Name varchar(30));
CREATE TABLE dbo.Shops (Id int, LandId int);
CREATE TABLE dbo.Clerks (Id int, ShopId int);
CREATE TABLE dbo.Items (Id int, Price int);
CREATE TABLE dbo.Land (SK int IDENTITY(1,1) PRIMARY KEY, Id int, Name varchar(6), Starts date, Ends date);
CREATE TABLE dbo.Shop (SK int IDENTITY(1,1) PRIMARY KEY, Id int, LandKey int, Starts date, Ends date);
CREATE TABLE dbo.Clerk (Id int, ShopKey int, Starts date, Ends date);
CREATE TABLE dbo.Item (Id int, Price int CHECK (Price > 0));
INSERT INTO dbo.Lands VALUES (1, 'Norway'), (2, 'Switzerland');
INSERT INTO dbo.Shops VALUES (1, 1);
INSERT INTO dbo.Clerks VALUES (1, 1);
INSERT INTO dbo.Items VALUES (1, 5);
GO
CREATE VIEW dbo.Sizes AS
SELECT (SELECT COUNT(*) FROM dbo.Land) AS lands, (SELECT COUNT(*) FROM dbo.Shop) AS shops,
    (SELECT COUNT(*) FROM dbo.Clerk) AS clerks, (SELECT COUNT(*) FROM dbo.Item) AS items
GO
EXEC scd.DefineDimension 'Item', 'Item', 'Items', @BusinessKey = 'Id', @Type1 = 'Price';
EXEC scd.DefineDimension 'Land', 'Land', 'Lands', 'SK', 'Id', @Type2 = 'Name', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.DefineDimension 'Shop', 'Shop', 'Shops', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'LandKey = Land(LandId)';
EXEC scd.DefineDimension 'Clerk', 'Clerk', 'Clerks', @BusinessKey = 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'ShopKey = Shop(ShopId)';
EXEC scd.LoadAll @AsOf = '2026-01-01', @RunID = 'stop';
--! Land: Bad rows: 1
--! Switzerland
GO
EXEC scd.LoadAll @AsOf = '2026-01-01', @OnError = 'CONTINUE', @Execute = 'N';
--! Failed: Land\. Skipped: Shop, Clerk\. Would load: Item\.
GO
SELECT * FROM dbo.Sizes;
--> lands|shops|clerks|items
--> 0|0|0|0
GO
EXEC scd.LoadAll 'Clerk, Shop, Land, Item', @AsOf = '2026-01-01', @OnError = 'CONTINUE', @RunID = 'go on';
--! Failed: Land\. Skipped: Shop, Clerk\. Loaded: Item\.
--! Switzerland
GO
-- Each real failure is recorded once, and the preview's is not.
SELECT * FROM dbo.Sizes;
EXEC scd.ShowFailures;
--> lands|shops|clerks|items
--> 0|0|0|1
--> dimension|procedure_name|failed_at|login|run_id|error
--> Land|scd.LoadAll|*|*|go on|*
--> Land|scd.LoadAll|*|*|stop|*
GO
-- Parents come first whatever the list says, and @MaxRejects is each dimension's own allowance.
INSERT INTO dbo.Items VALUES (2, -1), (3, 7);
EXEC scd.LoadAll 'Clerk, Shop, Land, Item', @AsOf = '2026-01-01', @MaxRejects = 1;
EXEC scd.ShowRejects 'Item';
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> Land|1|0|0|0|1|1
--> Shop|1|0|0|0|1|1
--> Clerk|1|0|0|0|1|1
--> Item|1|0|0|0|2|2
--> load_id|member|column_name|value|reason
--> 2|Id = 2|NULL|NULL|*
GO
-- A constraint's failure holds up nothing else.
UPDATE dbo.Lands SET Name = 'Norge' WHERE Id = 1;
DELETE FROM dbo.Lands WHERE Id = 2;
EXEC scd.LoadAll @AsOf = '2026-01-02', @OnError = 'CONTINUE';
--! Failed: Item\. Loaded: Land, Shop, Clerk\.
--! Id = 2
GO
-- A preview's followers see their parents' changes.
DELETE FROM dbo.Items WHERE Id = 2;
UPDATE dbo.Lands SET Name = 'Noreg';
EXEC scd.LoadAll @AsOf = '2026-01-03', @OnError = 'CONTINUE', @Execute = 'N';
--> dimension|new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> Item|0|0|0|0|2|2
--> Land|0|1|1|0|3|1
--> Shop|0|1|1|0|3|1
--> Clerk|0|1|1|0|3|1
--> ...
GO
SELECT * FROM dbo.Sizes;
--> lands|shops|clerks|items
--> 2|2|2|2
