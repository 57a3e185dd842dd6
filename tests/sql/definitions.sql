-- A definition is checked against its tables and their rows.
CREATE TABLE dbo.Src (Id int, City nvarchar(20), Phone varchar(10), Size int);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City nvarchar(20), Phone varchar(10), Size int,
    ValidFrom date NOT NULL, ValidTo date, Latest char(1));
INSERT INTO dbo.Dim (Id, City, Phone, ValidFrom, ValidTo, Latest) VALUES
    (1, N'Oslo', 'old', '2025-01-01', '2025-05-31', 'N'), (1, N'Bern', 'new', '2025-06-01', '9999-12-31', 'Y');
INSERT INTO dbo.Src VALUES (1, N'Bern', 'new', 5);
GO
EXEC scd.LoadShop;
--! No dimension named Shop
GO
EXEC scd.DefineDimension 'My Shop', 'Dim', 'Srcc', 'City', 'Id', @Type1 = 'Phone', @Type2 = 'Phone, Cty', @ValidFrom = 'Size',
    @Deletes = 'TOMBSTONE', @SourceKind = 'FEED', @Map = 'Nothing = 1';
--! letters, digits
--! no table or view Srcc
--! Phone is already in @Type2
--! no column Cty. Did you mean City
--! needs @ValidTo
--! needs @DeletedFlag
--! needs @ChangeTime
--! Nothing is not a column
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo';
--! @OpenEnd = '9999-12-31'
--! @EndDate = 'INCLUSIVE'
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE', @CurrentFlag = 'Latest', @FlagValues = 'N, Y';
--! do not fit @FlagValues.*open versions have Y
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE', @Map = 'City = UPPER(Town)';
--! Town
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'Phone';
--! ValidFrom of .*Dim allows no NULL
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo', @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE', @Execute = 'N', @Confirm = 'Y';
EXEC scd.ShowDimensions;
--> dimension|target|source|source_kind|last_load_time|awaits_backfill|definition
GO
-- The other loader overwrote Phone on the current version only.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @Type1 = 'Phone', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo', @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE', @Confirm = 'Y';
EXEC scd.LoadShop @AsOf = '2026-01-01';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|1|2|1
GO
EXEC scd.DefineDimension 'shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'City, Phone', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo', @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE';
--! City from Type 2 to Type 1.*@Confirm
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City, Size', @Type1 = 'Phone', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo', @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE';
GO
EXEC scd.LoadShop;
--! Size.*scd.BackfillAttribute
GO
EXEC scd.BackfillAttribute 'Shop', 'Size', @Execute = 'N';
EXEC scd.LoadShop;
--! Size.*scd.BackfillAttribute
GO
EXEC scd.BackfillAttribute 'Shop', 'Size';
EXEC scd.LoadShop @AsOf = '2026-01-02';
--> members|updated_versions|new_versions
--> 1|2|0
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|0|2|1
GO
EXEC scd.UndoLoad 'Shop';
EXEC scd.LoadShop;
--! Size.*scd.BackfillAttribute
GO
-- The first load ran without Size.
EXEC scd.UndoLoad 'Shop', @Execute = 'N';
--> load_id|kind|load_time|rows_removed|rows_restored
--> 1|load|2026-01-01 00:00:00|0|1
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type1 = 'City, Phone', @ValidFrom = 'ValidFrom',
    @ValidTo = 'ValidTo', @OpenEnd = '9999-12-31', @EndDate = 'INCLUSIVE', @Confirm = 'Y';
EXEC scd.LoadShop @AsOf = '2026-01-03';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 0|0|0|1|2|1
GO
EXEC scd.DropDimension 'Shop', @Execute = 'N';
EXEC scd.ShowLoads 'Shop', @Top = 3;
--> dimension|load_id|kind|load_time|new_members|new_versions|expired_versions|type1_updates|state|ran_at|login_name|run_id|task_id|milliseconds|milliseconds_by_step|rejected_rows|undone_at|undone_by
--> Shop|4|load|2026-01-03 00:00:00|0|0|0|1|undoable|*|*|NULL|NULL|*|*|0|NULL|NULL
--> Shop|3|load|2026-01-02 00:00:00|0|0|0|0|undone|*|*|NULL|NULL|*|*|0|*|*
--> Shop|2|backfill|*|0|0|0|2|undone|*|*|NULL|NULL|*|*|0|*|*
GO
EXEC scd.DropDimension 'Shop';
SELECT COUNT(*) AS versions FROM dbo.Dim;
--> versions
--> 2
GO
EXEC scd.LoadShop;
--! No dimension named Shop
GO
UPDATE scd.Format SET Version = 3;
EXEC scd.ShowDimensions;
--! format 3.*Upgrade
