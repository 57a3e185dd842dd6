-- Stacked extracts, dated by text in two spellings.
CREATE TABLE dbo.Src (Id int, City varchar(30), Taken varchar(10));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int, City varchar(6), Starts date, Ends date);
CREATE TABLE dbo.Runs (NewMembers int, NewVersions int);
INSERT INTO dbo.Src VALUES (1, 'Oslo', '01/02/2026'), (2, 'Bern', '2026-02-01'),
    (1, 'Alta', '03/02/2026'), (2, 'Bern', '03/02/2026'), (1, 'Moss', '01/03/2026');
GO
CREATE VIEW dbo.Shops AS SELECT Id, City, Starts, Ends FROM dbo.Dim WHERE Ends IS NULL OR Ends > Starts
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'SNAPSHOTS', @ChangeTime = 'Taken', @Deletes = 'CLOSE';
EXEC scd.LoadShop;
--! no clear date.*@DateOrder
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'SNAPSHOTS', @ChangeTime = 'Taken', @Deletes = 'CLOSE', @DateOrder = 'DMY',
    @AfterLoad = 'INSERT INTO dbo.Runs VALUES (@NewMembers, @NewVersions)';
EXEC scd.LoadShop @Execute = 'N';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 2|2|3|0|4|1
--> ...
GO
-- @AsOf leaves later extracts waiting. @AfterLoad runs once, with the counts of them all, and not for the preview.
EXEC scd.LoadShop @AsOf = '2026-02-15', @Output = 'NONE';
SELECT * FROM dbo.Shops ORDER BY Id, Starts;
SELECT * FROM dbo.Runs;
--> Id|City|Starts|Ends
--> 1|Oslo|2026-02-01|2026-02-03
--> 1|Alta|2026-02-03|NULL
--> 2|Bern|2026-02-01|NULL
--> NewMembers|NewVersions
--> 2|1
GO
-- A bad row in the second of two waiting extracts keeps both out.
INSERT INTO dbo.Src VALUES (1, 'Kristiansand', '02/03/2026'), (3, 'Rome', '02/03/2026'), (1, 'Moss', '03/03/2026'),
    (3, 'Rome', '03/03/2026');
EXEC scd.LoadShop;
--! In the extract of 2026-03-02
--! Kristiansand
GO
SELECT COUNT(*) AS n FROM dbo.Dim;
--> n
--> 3
GO
-- The call's rejects are shown, although its last extract had none.
EXEC scd.LoadShop @MaxRejects = 1, @Output = 'NONE';
--: Rows rejected: 1. EXEC scd.ShowRejects 'Shop', @LoadID = 4 lists them.
GO
EXEC scd.ShowRejects 'Shop', @LoadID = 4;
--> load_id|member|column_name|value|reason
--> *|Id = 1|City|Kristiansand|*
GO
-- The corrected row loads by itself, and so does a late extract.
UPDATE dbo.Src SET City = 'Molde' WHERE City = 'Kristiansand';
INSERT INTO dbo.Src VALUES (1, 'Oslo', '02/02/2026'), (2, 'Chur', '02/02/2026');
EXEC scd.LoadShop @Output = 'NONE';
SELECT * FROM dbo.Shops ORDER BY Id, Starts;
--> Id|City|Starts|Ends
--> 1|Oslo|2026-02-01|2026-02-03
--> 1|Alta|2026-02-03|2026-03-01
--> 1|Moss|2026-03-01|2026-03-02
--> 1|Molde|2026-03-02|2026-03-03
--> 1|Moss|2026-03-03|NULL
--> 2|Bern|2026-02-01|2026-02-02
--> 2|Chur|2026-02-02|2026-02-03
--> 2|Bern|2026-02-03|2026-03-01
--> 3|Rome|2026-03-02|NULL
GO
-- A loaded extract is read again only on request.
UPDATE dbo.Src SET City = 'Thun' WHERE City = 'Chur';
EXEC scd.LoadShop;
--: new members 0, new versions 0, expired 0, type 1 updates 0
GO
EXEC scd.LoadShop @AsOf = '2026-02-04', @Restate = 'Y';
--! no extract of 2026-02-04
GO
EXEC scd.LoadShop @AsOf = '2026-02-02', @Restate = 'Y', @Output = 'NONE';
SELECT City FROM dbo.Shops WHERE Id = 2 ORDER BY Starts;
--> City
--> Bern
--> Thun
--> Bern
GO
-- An extract that was taken back is waiting again.
INSERT INTO dbo.Src VALUES (1, 'Moss', '04/03/2026'), (3, 'Pisa', '04/03/2026');
EXEC scd.LoadShop;
EXEC scd.UndoLoad 'Shop';
GO
EXEC scd.LoadShop;
--: new members 0, new versions 1, expired 1, type 1 updates 0
GO
-- An @AfterLoad that empties the source waits for the last extract.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'SNAPSHOTS', @ChangeTime = 'Taken', @Deletes = 'CLOSE', @DateOrder = 'DMY',
    @AfterLoad = 'DELETE FROM dbo.Src';
INSERT INTO dbo.Src VALUES (1, 'Moss', '05/03/2026'), (3, 'Bari', '05/03/2026'), (1, 'Moss', '06/03/2026'),
    (3, 'Lodi', '06/03/2026');
EXEC scd.LoadShop;
--: new members 0, new versions 2, expired 2, type 1 updates 0
GO
-- No extract at all is not an empty extract.
EXEC scd.LoadShop @AllowMassDelete = 'Y';
SELECT COUNT(*) AS waiting FROM dbo.Src;
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|*|2
--> waiting
--> 0
