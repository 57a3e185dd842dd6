-- Stored values and guards outlast a change of definition.
CREATE TABLE dbo.Src (Id int, City varchar(9), Note varchar(9), Seg varchar(9), At date, Op char(1));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Note varchar(9), Segment varchar(9), Now varchar(9),
    Durable int, Starts date, Ends date);
CREATE TABLE dbo.History (Id int, Segment varchar(9), Since date);
INSERT INTO dbo.Src VALUES (1, 'Oslo', 'kept', 'a', '2026-01-01', 'U'), (1, 'Oslo', 'kept', 'a', '2026-01-09', 'U');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Note', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At';
EXEC scd.LoadShop @Output = 'NONE';
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1Current = 'Note', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At';
DELETE FROM dbo.Src;
INSERT INTO dbo.Src VALUES (1, 'Bern', 'late', 'b', '2026-01-05', 'U');
EXEC scd.LoadShop @Output = 'NONE';
SELECT City, Note FROM dbo.Dim ORDER BY Starts;
--> City|Note
--> Oslo|kept
--> Bern|late
--> Oslo|kept
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Note', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At';
--! Making Note Type 1 erases
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Untracked = 'Segment', @Map = 'Segment = UPPER(Seg)',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At';
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Segment', @Map = 'Segment = UPPER(Seg)', @Type6 = 'Now = Segment',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At', @DeleteWhen = 'Op = ''D''';
EXEC scd.LoadShop;
--! Segment.*scd.BackfillAttribute
GO
-- From the feed itself, whose deletes are not values; then from a table with the target's names.
INSERT INTO dbo.Src VALUES (1, NULL, NULL, NULL, '2026-01-20', 'D');
EXEC scd.BackfillAttribute 'Shop', 'Segment', @ChangeTime = 'At';
SELECT Segment, Now FROM dbo.Dim ORDER BY Starts;
--> members|updated_versions|new_versions
--> 1|3|0
--> Segment|Now
--> NULL|B
--> B|B
--> B|B
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Segment', @Map = 'Segment = UPPER(Seg)', @Type6 = 'Now = Segment',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @SourceKind = 'FEED', @ChangeTime = 'At', @DeleteWhen = 'Op = ''D''';
EXEC scd.UndoLoad 'Shop';
EXEC scd.LoadShop;
--! Segment.*scd.BackfillAttribute
GO
INSERT INTO dbo.History VALUES (1, 'X', '2025-01-01'), (1, 'Y', '2026-01-09');
EXEC scd.BackfillAttribute 'Shop', 'Segment', 'History', 'Since';
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @DurableKey = 'Durable', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.RepairDimension 'Shop', 'Y';
GO
SELECT Segment, Now, Durable FROM dbo.Dim ORDER BY Starts;
--> Segment|Now|Durable
--> X|Y|1
--> X|Y|1
--> Y|Y|1
