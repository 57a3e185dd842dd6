-- Every procedure works on a table that has a current flag and no dates, or says why it cannot.
CREATE TABLE dbo.Src (Id int, City varchar(9), Phone varchar(9), Tier varchar(9), At date);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(9), Phone varchar(9),
    Tier varchar(9), Place int, Status varchar(7));
CREATE TABLE dbo.Sales (SaleNo int, Id int, ShopKey int);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @CurrentFlag = 'Status',
    @FlagValues = 'Current, Expired', @Deletes = 'CLOSE', @VersionNumber = 'Place';
INSERT INTO dbo.Src (Id, City, Phone) VALUES (1, 'Oslo', 'a'), (2, 'Bern', 'b'), (3, 'Riga', 'c');
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
INSERT INTO dbo.Sales (SaleNo, Id) VALUES (1, 1);
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id';
GO
UPDATE dbo.Src SET City = 'Alta' WHERE Id = 1;
DELETE FROM dbo.Src WHERE Id = 3;
EXEC scd.LoadShop @AsOf = '2026-02-01', @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|2|0|4|2
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> close|Id = 1|1|NULL|NULL|
--> insert|Id = 1|NULL|NULL|NULL|City: Oslo -> Alta
--> close|Id = 3|3|NULL|NULL|
GO
-- Two changes on one day are two versions, and a member that returns gets a new one.
EXEC scd.LoadShop @AsOf = '2026-02-01', @Output = 'NONE';
UPDATE dbo.Src SET City = 'Oslo', Phone = 'new' WHERE Id = 1;
INSERT INTO dbo.Src (Id, City, Phone) VALUES (3, 'Riga', 'c');
EXEC scd.LoadShop @AsOf = '2026-02-01', @Output = 'NONE';
SELECT SK, Id, City, Phone, Place, Status FROM dbo.Dim ORDER BY Id, SK;
--> SK|Id|City|Phone|Place|Status
--> 1|1|Oslo|new|1|Expired
--> 4|1|Alta|new|2|Expired
--> 5|1|Oslo|new|3|Current
--> 2|2|Bern|b|1|Current
--> 3|3|Riga|c|1|Expired
--> 6|3|Riga|c|2|Current
GO
EXEC scd.ShowHistory 'Shop', '1';
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> 1|NULL|NULL|closed|City: Oslo; Phone: new|1
--> 4|NULL|NULL|closed|City: Oslo -> Alta|*
--> 5|NULL|NULL|current|City: Alta -> Oslo|*
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
GO
-- A fact keeps the version that it has, and a new one takes the current version.
INSERT INTO dbo.Sales (SaleNo, Id) VALUES (2, 1), (3, 9);
EXEC scd.LoadUnknownMember 'Shop', @Show = 'SK, Status';
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'Id';
SELECT SaleNo, ShopKey FROM dbo.Sales ORDER BY SaleNo;
--> SK|Status
--> -1|Current
--> fact_rows|keys_changed|unknown_rows
--> 3|2|1
--> SaleNo|ShopKey
--> 1|1
--> 2|5
--> 3|-1
GO
EXEC scd.UndoLoad 'Shop';
--! dbo.Sales, ShopKey holds the key
GO
DELETE FROM dbo.Sales;
EXEC scd.UndoLoad 'Shop';
GO
SELECT SK, Phone, Status FROM dbo.Dim WHERE SK > 0 ORDER BY SK;
--> SK|Phone|Status
--> 1|a|Expired
--> 2|b|Current
--> 3|c|Expired
--> 4|a|Current
GO
-- Of two current versions, a repair keeps the one with the higher key. It leaves a deleted member closed.
UPDATE dbo.Dim SET Status = 'Current' WHERE SK = 1;
EXEC scd.CheckDimension 'Shop', @Checks = 'several_current';
--> check_name|violations
--> several_current|2
--> ...
GO
EXEC scd.LoadShop @AsOf = '2026-03-01';
--! several current versions of Id = 1
GO
EXEC scd.RepairDimension 'Shop', @Execute = 'Y';
GO
SELECT SK FROM dbo.Dim WHERE SK > 0 AND Status = 'Current' ORDER BY SK;
--> SK
--> 2
--> 4
GO
-- A backfill can give a member one value, but not a dated one.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Tier', @Type1 = 'Phone',
    @CurrentFlag = 'Status', @FlagValues = 'Current, Expired', @Deletes = 'CLOSE', @VersionNumber = 'Place';
UPDATE dbo.Src SET Tier = CONCAT('T', Id), At = '2026-01-01';
GO
EXEC scd.BackfillAttribute 'Shop', 'Tier', @ChangeTime = 'At';
--! @ChangeTime: Shop has no @ValidFrom
GO
EXEC scd.BackfillAttribute 'Shop', 'Tier';
GO
SELECT SK, Tier, Status FROM dbo.Dim WHERE SK > 0 ORDER BY SK;
--> SK|Tier|Status
--> 1|T1|Expired
--> 2|T2|Current
--> 3|T3|Expired
--> 4|T1|Current
GO
-- A tombstone needs no dates either.
CREATE TABLE dbo.Graves (SK int, Id int, City varchar(9), IsCurrent bit, IsDeleted bit);
GO
EXEC scd.DefineDimension 'Graves', 'Graves', 'Src', 'SK', 'Id', @Type2 = 'City', @CurrentFlag = 'IsCurrent',
    @Deletes = 'TOMBSTONE', @DeletedFlag = 'IsDeleted';
EXEC scd.LoadGraves @Output = 'NONE';
DELETE FROM dbo.Src WHERE Id = 2;
EXEC scd.LoadGraves @Output = 'NONE';
EXEC scd.LoadGraves @Output = 'NONE';
INSERT INTO dbo.Src (Id, City) VALUES (2, 'Bern');
EXEC scd.LoadGraves @Output = 'NONE';
SELECT City, IsCurrent, IsDeleted FROM dbo.Graves WHERE Id = 2 ORDER BY SK;
--> City|IsCurrent|IsDeleted
--> Bern|0|0
--> Bern|0|1
--> Bern|1|0
