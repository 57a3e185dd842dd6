-- A correction leaves the history that one load of the right events gives, under the indexes that sites have.
SET NOCOUNT ON;
CREATE TABLE dbo.Src (Id int, City varchar(9), Phone varchar(9), Note varchar(9), At date, Op char(1));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City varchar(9), OldCity varchar(9), Phone varchar(9),
    Note varchar(9), Run varchar(9), Version int, Starts date NOT NULL, Ends date);
CREATE UNIQUE INDEX OneStart ON dbo.Dim (Id, Starts);
CREATE UNIQUE INDEX OneCurrent ON dbo.Dim (Id) WHERE Ends IS NULL;
INSERT INTO dbo.Src VALUES (1, 'Oslo', 'p1', 'n1', '2026-01-01', 'U'), (1, 'Bern', 'p2', 'n2', '2026-01-05', 'U');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @Untracked = 'Note, Run', @Map = 'Run = @RunID',
    @Type3 = 'OldCity = City', @VersionNumber = 'Version', @ValidFrom = 'Starts', @ValidTo = 'Ends', @EndDate = 'INCLUSIVE',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Deletes = 'CLOSE', @DeleteWhen = 'Op = ''D''';
EXEC scd.LoadShop @RunID = 'first', @Output = 'NONE';
EXEC scd.LoadShop @RunID = 'second';
UPDATE dbo.Src SET Note = 'mended' WHERE At = '2026-01-01';
UPDATE dbo.Src SET City = 'Oslo' WHERE At = '2026-01-05';
EXEC scd.LoadShop @RunID = 'third', @Output = 'NONE';
SELECT SK, City, Phone, Note, Version, Starts, Ends FROM dbo.Dim ORDER BY Starts;
EXEC scd.ShowHistory 'Shop', 1;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|2|1
--> SK|City|Phone|Note|Version|Starts|Ends
--> 1|Oslo|p2|mended|1|2026-01-01|NULL
--> 2|Oslo|p2|mended|0|2026-01-05|2026-01-04
--> surrogate_key|valid_from|valid_to|state|changes|load_id
--> 1|*|NULL|current|*|1
--> 2|*|*|withdrawn||1
GO
EXEC scd.CheckDimension 'Shop', @FailOnViolation = 'Y';
EXEC scd.RepairDimension 'Shop', 'Y';
EXEC scd.UndoLoad 'Shop';
EXEC scd.LoadShop;
-- Type 1 goes back to the event before a delete, and the withdrawn row serves again.
DELETE FROM dbo.Src WHERE At = '2026-01-01';
UPDATE dbo.Src SET Op = 'D';
EXEC scd.LoadShop;
GO
SELECT Phone, Ends FROM dbo.Dim WHERE Version = 1;
UPDATE dbo.Src SET Op = 'U', City = 'Riga';
EXEC scd.LoadShop @Output = 'NONE';
SELECT SK, City, OldCity, Phone, Version, Ends FROM dbo.Dim ORDER BY Starts;
--> Phone|Ends
--> p1|2026-01-04
--> SK|City|OldCity|Phone|Version|Ends
--> 1|Oslo|NULL|p2|1|2026-01-04
--> 2|Riga|Oslo|p2|2|NULL
GO
-- Emptying the table forgets everything, also the delete of a key that never had a version.
INSERT INTO dbo.Src VALUES (2, NULL, NULL, NULL, '2026-01-09', 'D');
EXEC scd.LoadShop @Output = 'NONE';
DELETE FROM dbo.Dim;
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (3, NULL, NULL, NULL, '2026-01-09', 'D');
EXEC scd.LoadShop @Output = 'NONE';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (2, 'Rome', NULL, NULL, '2026-01-02', 'U'), (3, 'Graz', NULL, NULL, '2026-01-02', 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT Id, Ends FROM dbo.Dim ORDER BY Id;
--> Id|Ends
--> 2|NULL
--> 3|2026-01-08
