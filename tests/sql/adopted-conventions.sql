-- Other loaders' conventions are recognised, or refused before they can spoil a history.
CREATE TABLE dbo.Src (Id int, City varchar(9), Phone varchar(9));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Phone varchar(9), Old varchar(9), Starts datetime, Ends datetime);
INSERT INTO dbo.Src VALUES (1, 'Riga', 'new');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
INSERT INTO dbo.Dim (Id, City, Starts, Ends) VALUES (1, 'Oslo', NULL, '2021-05-05 10:00:04'), (1, 'Bern', '2021-05-05 10:00:05', '2059-12-31');
GO
EXEC scd.LoadShop;
--! Id = 1 ends at 2059-12-31.*@OpenEnd
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
--! @OpenEnd = '2059-12-31'
--! @Grain = 'SECOND'
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @OpenEnd = '2059-12-31', @EndDate = 'INCLUSIVE', @Grain = 'DAY';
--! ends when the next one starts
GO
-- A first version without a start has been there since ever.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @Type3 = 'Old = City',
    @ValidFrom = 'Starts', @ValidTo = 'Ends', @OpenEnd = '2059-12-31', @EndDate = 'INCLUSIVE', @Grain = 'SECOND';
EXEC scd.LoadShop @AsOf = '2026-01-01 08:00:00.700', @Output = 'NONE';
SELECT City, Old, Starts, Ends FROM dbo.Dim ORDER BY SK;
--> City|Old|Starts|Ends
--> Oslo|NULL|NULL|2021-05-05 10:00:04
--> Bern|NULL|2021-05-05 10:00:05|2026-01-01 07:59:59
--> Riga|Bern|2026-01-01 08:00:00|2059-12-31 00:00:00
GO
-- Two versions that start on one day, under inclusive ends, are not made to end before they start.
CREATE TABLE dbo.Days (SK int, Id int, City varchar(9), Phone varchar(9), Label varchar(20) NOT NULL, Starts date, Ends date);
INSERT INTO dbo.Days VALUES (1, 1, 'Oslo', 'old', '', '2020-01-01', '2020-12-31'), (2, 1, 'Bern', 'old', '', '2021-01-01', '2021-01-01'),
    (3, 1, 'Riga', 'old', '', '2021-01-01', NULL), (4, 2, 'Oslo', 'old', '', '2020-01-01', '2020-12-31'), (5, 2, 'Bern', 'old', '', '2021-01-01', NULL);
INSERT INTO dbo.Src VALUES (3, 'Graz', 'new');
GO
EXEC scd.DefineDimension 'Days', 'Days', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @ValidFrom = 'Starts',
    @ValidTo = 'Ends', @EndDate = 'INCLUSIVE', @Computed = 'Label = City + CAST(SK AS varchar(9))';
EXEC scd.LoadDays @AsOf = '2026-01-01', @Output = 'NONE';
-- Nor is the key of a row that was deleted by hand given out again.
DELETE FROM dbo.Days WHERE Id = 3;
EXEC scd.LoadDays @AsOf = '2026-01-02', @Output = 'NONE';
SELECT Label, Ends FROM dbo.Days WHERE Id <> 2 ORDER BY SK;
--> Label|Ends
--> Oslo1|2020-12-31
--> Bern2|2021-01-01
--> Riga3|NULL
--> Graz7|NULL
