-- The other kinds of table, with the features that were made for integer keys.
CREATE TABLE dbo.Src (Code varchar(9), City varchar(9), Phone varchar(9));
CREATE TABLE dbo.Plain (Code varchar(9), City varchar(9));
INSERT INTO dbo.Src VALUES ('a', 'Oslo', '1'), ('b', 'Bern', '2');
GO
-- With neither a key nor history, a member has one row.
EXEC scd.DefineDimension 'Plain', 'Plain', 'Src', @BusinessKey = 'Code', @Type1 = 'City';
EXEC scd.LoadPlain @Output = 'NONE';
UPDATE dbo.Src SET City = 'Alta' WHERE Code = 'a';
INSERT INTO dbo.Src VALUES ('c', 'Riga', '3');
EXEC scd.LoadPlain;
--: new members 1, new versions 0, expired 0, type 1 updates 1
GO
EXEC scd.UndoLoad 'Plain';
GO
SELECT Code, City FROM dbo.Plain ORDER BY Code;
--> Code|City
--> a|Oslo
--> b|Bern
GO
-- Without a key: numbers, Types 3 and 6, a current table and tombstones.
CREATE TABLE dbo.Rich (Code varchar(9), City varchar(9), Was varchar(9), Now varchar(9), Place int, Durable int,
    IsGone bit, Starts datetime, Ends datetime);
CREATE TABLE dbo.Live (Code varchar(9), City varchar(9));
GO
EXEC scd.DefineDimension 'Rich', 'Rich', 'Src', @BusinessKey = 'Code', @Type2 = 'City', @Type3 = 'Was = City',
    @Type6 = 'Now = City', @VersionNumber = 'Place', @DurableKey = 'Durable', @CurrentTable = 'Live',
    @Deletes = 'TOMBSTONE', @DeletedFlag = 'IsGone', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.LoadRich @AsOf = '2026-01-01 10:00:00.003', @Output = 'NONE';
UPDATE dbo.Src SET City = 'Bodo' WHERE Code = 'a';
DELETE FROM dbo.Src WHERE Code = 'b';
EXEC scd.LoadRich @AsOf = '2026-02-01 10:00:00.007', @Output = 'NONE';
SELECT Code, City, Was, Now, Place, Durable, IsGone FROM dbo.Rich ORDER BY Code, Starts;
SELECT Code, City FROM dbo.Live ORDER BY Code;
--> Code|City|Was|Now|Place|Durable|IsGone
--> a|Alta|NULL|Bodo|1|1|0
--> a|Bodo|Alta|Bodo|2|1|0
--> b|Bern|NULL|Bern|1|2|0
--> b|Bern|NULL|Bern|2|2|1
--> c|Riga|NULL|Riga|1|3|0
--> Code|City
--> a|Bodo
--> c|Riga
GO
EXEC scd.CheckDimension 'Rich', @FailOnViolation = 'Y';
EXEC scd.UndoLoad 'Rich';
GO
SELECT r.Code, r.Now, r.Ends, l.City FROM dbo.Rich AS r LEFT JOIN dbo.Live AS l ON l.Code = r.Code ORDER BY r.Code;
--> Code|Now|Ends|City
--> a|Alta|NULL|Alta
--> b|Bern|NULL|Bern
--> c|Riga|NULL|Riga
GO
-- A GUID key: an inferred member keeps it when it is completed, and the current table has the current version's.
CREATE TABLE dbo.Guids (SK uniqueidentifier NOT NULL PRIMARY KEY, Code varchar(9), City varchar(9), IsInferred bit,
    Starts date, Ends date);
CREATE TABLE dbo.LiveGuids (SK uniqueidentifier, Code varchar(9));
CREATE TABLE dbo.Sales (Code varchar(9), Sold date, ShopKey uniqueidentifier);
INSERT INTO dbo.Sales (Code, Sold) VALUES (' a', '2025-06-01');
GO
EXEC scd.DefineDimension 'Guids', 'Guids', 'Src', 'SK', 'Code', @Type2 = 'City', @Map = 'SK = NEWID()',
    @InferredFlag = 'IsInferred', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentTable = 'LiveGuids';
EXEC scd.AssignFactKeys 'Guids', 'Sales', 'ShopKey', 'LTRIM(Code)', 'Sold', @InferMembers = 'Y';
EXEC scd.LoadGuids @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Pisa' WHERE Code = 'a';
EXEC scd.LoadGuids @AsOf = '2026-02-01';
GO
SELECT d.Code, d.City, d.IsInferred FROM dbo.Sales AS f JOIN dbo.Guids AS d ON d.SK = f.ShopKey;
SELECT d.City FROM dbo.LiveGuids AS l JOIN dbo.Guids AS d ON d.SK = l.SK ORDER BY d.Code;
--> Code|City|IsInferred
--> a|Bodo|0
--> City
--> Pisa
--> Riga
GO
-- A repair cannot give out such a key, and says that it has left the row.
CREATE TABLE dbo.Texts (SK varchar(40), Code varchar(9), City varchar(9), Starts date, Ends date);
INSERT INTO dbo.Texts VALUES ('x', 'a', 'Pisa', '2026-01-01', NULL), ('x', 'c', 'Riga', '2026-01-01', NULL),
    (NULL, 'd', 'Graz', '2026-01-01', NULL), ('none', 'n/a', 'n/a', '1900-01-01', NULL);
GO
EXEC scd.DefineDimension 'Texts', 'Texts', 'Src', 'SK', 'Code', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @Map = 'SK = CAST(NEWID() AS char(36))', @UnknownKey = 'none', @Deletes = 'CLOSE';
EXEC scd.RepairDimension 'Texts', @Execute = 'Y';
--: scd.CheckDimension shows what is left: faults without one right answer.
GO
EXEC scd.CheckDimension 'Texts', @Checks = 'null_keys, shared_keys';
--> check_name|violations
--> null_keys|1
--> shared_keys|2
--> ...
GO
-- The special row is not among the absent members.
EXEC scd.LoadTexts @AsOf = '2026-02-01', @Output = 'NONE';
SELECT Code FROM dbo.Texts WHERE Ends IS NOT NULL;
--> Code
--> d
GO
-- A follower with yyyymmdd dates, of two parents. One keeps no history, and the other's versions start within a day.
CREATE TABLE dbo.Kinds (SK int IDENTITY(1,1), Code varchar(9), Phone varchar(9));
CREATE TABLE dbo.Towns (SK int IDENTITY(1,1), Code varchar(9), City varchar(9), Starts datetime2(0), Ends datetime2(0));
CREATE TABLE dbo.Items (Id int, Code varchar(9));
CREATE TABLE dbo.Item (SK int IDENTITY(1,1), Id int, KindKey int NOT NULL, TownKey bigint, Starts int, Ends int);
INSERT INTO dbo.Items VALUES (1, 'A'), (2, NULL);
GO
EXEC scd.DefineDimension 'Kind', 'Kinds', 'Src', 'SK', 'Code', @Type1 = 'Phone';
EXEC scd.DefineDimension 'Town', 'Towns', 'Src', 'SK', 'Code', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends';
EXEC scd.DefineDimension 'Item', 'Item', 'Items', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @EndDate = 'INCLUSIVE', @Follows = 'KindKey = Kind(Code), TownKey = Town(Code)';
EXEC scd.LoadAll 'Kind, Town', @AsOf = '2026-01-01';
GO
-- A column that allows no NULL cannot take a row without a parent, unless that row names an unknown one.
EXEC scd.LoadItem @AsOf = '2026-01-01';
--! KindKey does not allow NULL.*Id = 2.*@Follows
GO
EXEC scd.DefineDimension 'Item', 'Item', 'Items', 'SK', 'Id', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @EndDate = 'INCLUSIVE', @Follows = 'KindKey = Kind(ISNULL(Code, ''?'')), TownKey = Town(Code)';
EXEC scd.LoadUnknownMember 'Kind';
EXEC scd.LoadItem @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Rom', Phone = '9' WHERE Code = 'a';
EXEC scd.LoadAll 'Kind, Town, Item', @AsOf = '2026-03-01 08:00';
UPDATE dbo.Src SET City = 'Rome' WHERE Code = 'a';
EXEC scd.LoadAll 'Kind, Town, Item', @AsOf = '2026-03-01 17:00';
GO
EXEC scd.LoadItem @AsOf = '2026-03-02';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
SELECT i.Id, i.KindKey, t.City, i.Starts, i.Ends
FROM dbo.Item AS i LEFT JOIN dbo.Towns AS t ON t.SK = i.TownKey ORDER BY i.Id, i.Starts;
--> Id|KindKey|City|Starts|Ends
--> 1|1|Pisa|20260101|20260228
--> 1|1|Rome|20260301|NULL
--> 2|-1|NULL|20260101|NULL
GO
EXEC scd.CheckDimension 'Item', @FailOnViolation = 'Y';
