-- Two columns at once, with a control table and a hash.
CREATE TABLE dbo.Src (Code varchar(5), City varchar(20), Plan2 varchar(10), Band int);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Shop varchar(5) NOT NULL, City varchar(20), Tariff varchar(10), Band int,
    Note varchar(10) DEFAULT 'none');
CREATE TABLE dbo.Control (SK int NOT NULL, Shop varchar(5) NOT NULL, Hash varbinary(16) NOT NULL, Starts date NOT NULL, Ends date,
    Latest bit NOT NULL, Version int);
CREATE TABLE dbo.History (Code varchar(5), Tariff varchar(10), Band int, Since datetime2(0));
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Shop', @Type2 = 'City', @Map = 'Shop = Code', @ControlTable = 'Control',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentFlag = 'Latest', @VersionNumber = 'Version',
    @Computed = 'Hash = HASHBYTES(''MD5'', City)';
INSERT INTO dbo.Src VALUES ('a', 'Oslo', 'gold', 2), ('b', 'Riga', NULL, NULL);
EXEC scd.LoadShop @AsOf = '2026-01-01';
UPDATE dbo.Src SET City = 'Bern' WHERE Code = 'a';
EXEC scd.LoadShop @AsOf = '2026-03-01';
UPDATE dbo.Dim SET Note = 'by hand' WHERE SK = 1;
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Shop', @Type2 = 'City, Tariff, Band', @Map = 'Shop = Code, Tariff = Plan2',
    @ControlTable = 'Control', @ValidFrom = 'Starts', @ValidTo = 'Ends', @CurrentFlag = 'Latest', @VersionNumber = 'Version',
    @Computed = 'Hash = HASHBYTES(''MD5'', CONCAT(City, Tariff, Band))';
INSERT INTO dbo.History VALUES ('a', 'tin', 1, '2026-02-01 08:00'), ('a', 'iron', 1, '2026-02-01 17:00'), ('a', 'iron', 1, '2026-02-10'),
    ('a', 'gold', 1, '2026-03-01'), ('a', 'gold', 2, '2026-04-01'), ('z', 'gold', 9, '2026-01-01');
GO
EXEC scd.BackfillAttribute 'Shop', 'Tariff, Colour', 'History', 'Since';
--! Colour
GO
EXEC scd.BackfillAttribute 'Shop', 'Tariff, Band', 'History';
--! duplicate.*'a'
GO
EXEC scd.BackfillAttribute 'Shop', 'Tariff, Band', 'History', 'Since';
EXEC scd.BackfillAttribute 'Shop', 'Tariff, Band', 'History', 'Since';
SELECT d.SK, City, Tariff, Band, Note, Starts, Ends, Latest, Version FROM dbo.Dim AS d JOIN dbo.Control AS c ON c.SK = d.SK AND c.Shop = d.Shop
WHERE Hash = HASHBYTES('MD5', CONCAT(City, Tariff, Band)) ORDER BY d.Shop, Starts;
EXEC scd.LoadShop @AsOf = '2026-05-01';
--> members|updated_versions|new_versions
--> 1|2|2
--> members|updated_versions|new_versions
--> 0|0|0
--> SK|City|Tariff|Band|Note|Starts|Ends|Latest|Version
--> 1|Oslo|NULL|NULL|by hand|2026-01-01|2026-02-01|0|1
--> 4|Oslo|iron|1|by hand|2026-02-01|2026-03-01|0|2
--> 3|Bern|gold|1|none|2026-03-01|2026-04-01|0|3
--> 5|Bern|gold|2|none|2026-04-01|NULL|1|4
--> 2|Riga|NULL|NULL|none|2026-01-01|NULL|1|1
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|5|2
GO
EXEC scd.LoadUnknownMember 'Shop', @Show = 'SK, Shop, City';
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
DELETE FROM dbo.Control WHERE SK = 2;
EXEC scd.LoadShop;
--! no control row.*'b'
