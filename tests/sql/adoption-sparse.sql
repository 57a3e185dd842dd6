-- Under @KeepWhenNull a NULL means unchanged, in whatever order the rows arrive.
CREATE TABLE dbo.Ev (Id int, City varchar(9), Tier varchar(9), Note varchar(9), Phone varchar(9), At date, Step int,
    Op char(1));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(9), Tier varchar(9),
    Note varchar(9), Phone varchar(9), Starts date NOT NULL, Ends date);
GO
CREATE VIEW dbo.Versions AS
SELECT Id, City, Tier, Note, Phone, Starts, Ends FROM dbo.Dim WHERE Ends IS NULL OR Ends > Starts
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Ev', 'SK', 'Id', @Type2 = 'City, Tier, Note', @Type1 = 'Phone',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At', @Sequence = 'Step',
    @KeepWhenNull = 'City, Tier, Phone', @Deletes = 'CLOSE', @DeleteWhen = 'Op = ''D''';
-- The last event comes first, and the first one last. Note is not sparse, so its NULL is a value.
INSERT INTO dbo.Ev VALUES (1, NULL, 'Gold', NULL, NULL, '2026-01-09', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (1, 'Bern', NULL, NULL, 'b', '2026-01-05', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (1, 'Oslo', 'Low', 'first', 'a', '2026-01-01', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT * FROM dbo.Versions ORDER BY Starts;
--> Id|City|Tier|Note|Phone|Starts|Ends
--> 1|Oslo|Low|first|b|2026-01-01|2026-01-05
--> 1|Bern|Low|NULL|b|2026-01-05|2026-01-09
--> 1|Bern|Gold|NULL|b|2026-01-09|NULL
GO
-- A correction takes a value back, also from the later versions that had inherited it.
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (1, NULL, NULL, NULL, NULL, '2026-01-05', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT * FROM dbo.Versions ORDER BY Starts;
--> Id|City|Tier|Note|Phone|Starts|Ends
--> 1|Oslo|Low|first|a|2026-01-01|2026-01-05
--> 1|Oslo|Low|NULL|a|2026-01-05|2026-01-09
--> 1|Oslo|Gold|NULL|a|2026-01-09|NULL
GO
-- An undo forgets the correction, so the next late event builds on Bern again.
EXEC scd.UndoLoad 'Shop';
GO
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (1, NULL, 'Mid', NULL, NULL, '2026-01-07', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT City, Tier, Phone, Starts FROM dbo.Versions ORDER BY Starts;
--> City|Tier|Phone|Starts
--> Oslo|Low|b|2026-01-01
--> Bern|Low|b|2026-01-05
--> Bern|Mid|b|2026-01-07
--> Bern|Gold|b|2026-01-09
GO
-- A row that loses by its sequence still gives its values, even late. Values also outlast a delete.
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (2, NULL, 'Gold', NULL, NULL, '2026-01-01', 2, 'U'),
    (2, 'Junk', NULL, NULL, NULL, '2026-01-05', 1, 'D'), (2, NULL, NULL, NULL, 'p', '2026-01-09', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (2, 'Riga', 'Low', NULL, NULL, '2026-01-01', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT City, Tier, Phone, Starts, Ends FROM dbo.Versions WHERE Id = 2 ORDER BY Starts;
--> City|Tier|Phone|Starts|Ends
--> Riga|Gold|p|2026-01-01|2026-01-05
--> Riga|Gold|p|2026-01-09|NULL
GO
EXEC scd.LoadShop;
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
-- An adopted version's NULL is a value, which an earlier event does not fill.
INSERT INTO dbo.Dim (Id, City, Tier, Starts) VALUES (3, 'Graz', NULL, '2026-01-05');
DELETE FROM dbo.Ev;
INSERT INTO dbo.Ev VALUES (3, 'Linz', 'Low', NULL, NULL, '2026-01-01', 1, 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT City, Tier, Starts FROM dbo.Versions WHERE Id = 3 ORDER BY Starts;
--> City|Tier|Starts
--> Linz|Low|2026-01-01
--> Graz|NULL|2026-01-05
GO
-- In a snapshot, a NULL keeps the latest version's value. A column that allows no NULL must have had one.
CREATE TABLE dbo.Strict (SK int, Id int, City varchar(9) NOT NULL, Tier varchar(9), Phone varchar(9), Starts date,
    Ends date);
GO
EXEC scd.DefineDimension 'Strict', 'Strict', 'Ev', 'SK', 'Id', @Type2 = 'City, Tier', @Type1 = 'Phone',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @KeepWhenNull = 'City, Phone';
UPDATE dbo.Ev SET City = NULL;
GO
EXEC scd.LoadStrict @AsOf = '2026-01-01';
--! @KeepWhenNull allows no NULL, but has no value yet for Id = 3
GO
UPDATE dbo.Ev SET City = 'Linz', Phone = 'p';
EXEC scd.LoadStrict @AsOf = '2026-01-01', @Output = 'NONE';
UPDATE dbo.Ev SET City = NULL, Phone = NULL;
EXEC scd.LoadStrict @AsOf = '2026-01-02';
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
UPDATE dbo.Ev SET Tier = NULL;
EXEC scd.LoadStrict @AsOf = '2026-01-03', @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|1|1|0|2|1
--> edit|member|surrogate_key|valid_from|valid_to|changes
--> close|Id = 3|1|2026-01-01 00:00:00|2026-01-03 00:00:00|
--> insert|Id = 3|NULL|2026-01-03 00:00:00|NULL|Tier: Low -> NULL
GO
EXEC scd.LoadStrict @AsOf = '2026-01-03', @Output = 'NONE';
SELECT City, Tier, Phone FROM dbo.Strict ORDER BY SK;
--> City|Tier|Phone
--> Linz|Low|p
--> Linz|NULL|p
