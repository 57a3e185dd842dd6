CREATE TABLE dbo.Src (Id int, City varchar(9), Zone varchar(9), Size int, At date);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Zone varchar(9), Size int, Shop int, Starts date, Ends date);
CREATE TABLE dbo.History (Id int, City varchar(9), Size int, Since date);
INSERT INTO dbo.Dim (Id, City, Zone, Shop, Starts, Ends) VALUES (1, 'Oslo', 'n', 1, '2024-01-01', '2025-01-01'), (1, 'Bern', 'N', 2, '2025-01-01', NULL);
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type6 = 'Zone = City', @DurableKey = 'Shop',
    @ValidFrom = 'Starts', @ValidTo = 'Ends';
--! Making Zone Type 6 erases.*Id = 1
--! disagree on Shop
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type0 = 'Zone', @SourceKind = 'FEED', @ChangeTime = 'At',
    @ValidFrom = 'Starts', @ValidTo = 'Ends';
--! Making Zone Type 0 erases
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Size', @ValidFrom = 'Starts', @ValidTo = 'Ends';
--: @Type2 was 'City', and is now 'City, Size'.
GO
INSERT INTO dbo.History VALUES (9, 'Rome', 3, '2020-01-01');
EXEC scd.BackfillAttribute 'Shop', 'Size', 'History', 'Since';
--: The source has no value of Size for any member, so that column still awaits its backfill. If it has none, pass @Confirm = 'Y'.
GO
EXEC scd.LoadShop;
--! Size.*scd.BackfillAttribute
GO
-- A new column is filled unasked, beside one whose history stays as it is.
INSERT INTO dbo.History VALUES (1, 'Oslo', 1, '2024-01-01'), (1, 'Bern', 2, '2025-01-01');
EXEC scd.BackfillAttribute 'Shop', 'City, Size', 'History', 'Since';
--> members|updated_versions|new_versions
--> 1|2|0
GO
-- A split overwrites part of a closed version.
INSERT INTO dbo.History VALUES (1, 'Graz', 1, '2024-06-01');
EXEC scd.BackfillAttribute 'Shop', 'City, Size', 'History', 'Since';
--! history of City in closed versions, for Id = 1\. To do that, pass @Confirm = 'Y'\.$
GO
EXEC scd.BackfillAttribute 'Shop', 'City, Size', 'History', 'Since', @Confirm = 'Y';
SELECT City, Zone, Size FROM dbo.Dim ORDER BY Starts;
--> members|updated_versions|new_versions
--> 1|1|1
--> City|Zone|Size
--> Oslo|n|1
--> Graz|n|1
--> Bern|N|2
