CREATE TABLE dbo.Src (Id int, City nvarchar(20), At datetime2(0), Op char(1));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City nvarchar(20) NOT NULL, Note varchar(10) DEFAULT 'none',
    ValidFrom date NOT NULL, ValidTo date);
CREATE UNIQUE INDEX OneStart ON dbo.Dim (Id, ValidFrom);
CREATE UNIQUE INDEX OneCurrent ON dbo.Dim (Id) WHERE ValidTo IS NULL;
INSERT INTO dbo.Dim (Id, City, Note, ValidFrom) VALUES (1, N'Oslo', 'by hand', '2026-01-01');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Deletes = 'CLOSE', @DeleteWhen = 'Op = ''D''';
INSERT INTO dbo.Src VALUES (1, N'Bern', '2026-01-05', 'U'), (1, N'bern', '2026-01-05', 'U');
GO
EXEC scd.LoadShop;
--! duplicate.*2026-01-05.*Id = 1
GO
UPDATE dbo.Src SET At = NULL, City = N'Bern';
EXEC scd.LoadShop;
--! change time is NULL for Id = 1
GO
UPDATE dbo.Src SET At = '2999-01-01';
EXEC scd.LoadShop;
--! Id = 1.*@AllowFuture
GO
-- An event that changes nothing, and a delete of a member not yet seen, are remembered.
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, N'Oslo', '2026-01-09', 'U'), (2, NULL, '2026-01-07', 'D');
EXEC scd.LoadShop;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|1|1
GO
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, N'Bern', '2026-01-05 09:00', 'U'), (2, N'Riga', '2026-01-02', 'U');
EXEC scd.LoadShop @Output = 'NONE';
-- An earlier event of the same day loses, and one of the same time replaces.
UPDATE dbo.Src SET City = N'Graz', At = '2026-01-05 08:00' WHERE Id = 1;
UPDATE dbo.Src SET City = N'Rome' WHERE Id = 2;
EXEC scd.LoadShop @Output = 'NONE';
SELECT SK, Id, City, Note, ValidFrom, ValidTo FROM dbo.Dim ORDER BY SK;
--> SK|Id|City|Note|ValidFrom|ValidTo
--> 1|1|Oslo|by hand|2026-01-01|2026-01-05
--> 2|1|Bern|none|2026-01-05|2026-01-09
--> 3|1|Oslo|by hand|2026-01-09|NULL
--> 4|2|Rome|none|2026-01-02|2026-01-07
GO
-- What was remembered of rows that are gone does not shape the new ones.
TRUNCATE TABLE dbo.Dim;
EXEC scd.LoadShop @Output = 'NONE';
UPDATE dbo.Src SET City = N'Lyon', At = '2026-01-06';
EXEC scd.LoadShop @Output = 'NONE';
SELECT Id, City, ValidFrom, ValidTo FROM dbo.Dim ORDER BY Id, ValidFrom;
--> Id|City|ValidFrom|ValidTo
--> 1|Graz|2026-01-05|2026-01-06
--> 1|Lyon|2026-01-06|NULL
--> 2|Rome|2026-01-02|2026-01-06
--> 2|Lyon|2026-01-06|NULL
