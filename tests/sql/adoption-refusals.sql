-- A definition or a call that cannot work on its kind of table or source is refused, and says why.
CREATE TABLE dbo.Src (Id int, City varchar(9), Up int, At date, Till date);
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1), Id int, City varchar(9), Old varchar(9), Phone varchar(9), UpKey int,
    Starts date, Ends date, IsCurrent bit, Small smallint);
CREATE TABLE dbo.Texts (SK varchar(40), Id int, City varchar(9), UpKey int, Starts date, Ends date,
    IsCurrent bit, Mark bit, OwnKey varchar(40));
CREATE TABLE dbo.Bare (SK varchar(40), Id int, City varchar(9));
CREATE TABLE dbo.Control (SK varchar(40), Id int, Starts date, Ends date);
CREATE TABLE dbo.Above (SK int IDENTITY(1,1), Id int, City varchar(9), UpKey int, Starts date, Ends date,
    IsCurrent bit);
GO
-- Keys.
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
--! SK is varchar\(40\), so it needs a default, or an expression in @Map
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = Id';
--! SK is filled by the warehouse
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', @BusinessKey = 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends',
    @UnknownKey = '0';
--! @UnknownKey needs @SurrogateKey
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City',
    @Map = 'SK = CAST(NEWID() AS char(36))', @CurrentFlag = 'IsCurrent';
--! @CurrentFlag without dates needs an integer @SurrogateKey
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', @BusinessKey = 'Id', @Type2 = 'City',
    @CurrentFlag = 'IsCurrent';
--! @CurrentFlag without dates needs an integer @SurrogateKey
GO
EXEC scd.DefineDimension 'Shop', 'Bare', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = CAST(NEWID() AS char(36))', @ControlTable = 'Control';
--! @ControlTable needs an integer @SurrogateKey
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = CAST(NEWID() AS char(36))', @Follows = 'OwnKey = Shop(Up)';
--! follows itself needs an integer @SurrogateKey
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = CONCAT(Id, City)', @Deletes = 'TOMBSTONE', @DeletedFlag = 'Mark';
--! 'TOMBSTONE' adds rows that have no source row
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = CONCAT(Id, City)', @InferredFlag = 'Mark';
--! @InferredFlag adds rows that have no source row
GO
-- Dates and flags.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City',
    @ValidFrom = 'Small', @ValidTo = 'UpKey';
--! @ValidFrom.*Small.*a date or an int
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City';
--! @Type2 needs @ValidFrom and @ValidTo, or @CurrentFlag
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City',
    @CurrentFlag = 'IsCurrent', @SourceKind = 'FEED', @ChangeTime = 'At';
--! @CurrentFlag in a feed needs @ValidFrom
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City',
    @CurrentFlag = 'IsCurrent', @SourceKind = 'HISTORY', @ChangeTime = 'At';
--! @CurrentFlag in a history needs @ValidFrom
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City',
    @CurrentFlag = 'IsCurrent', @OpenEnd = '9999-12-31', @FirstValidFrom = '1900-01-01',
    @Follows = 'UpKey = Shop(Up)';
--! @OpenEnd needs @ValidFrom
--! @FirstValidFrom needs @ValidFrom
--! @Follows needs @ValidFrom
GO
-- Sources.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY';
--! A history needs @ChangeTime
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'At', @Deletes = 'CLOSE';
--! @Deletes in a history needs @DeleteWhen or @EndTime
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'At', @Watermark = 'At';
--! @Watermark is for snapshots. A history's source
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'At', @EndTime = 'Up';
--! @EndTime: .*Up.* is int, not a date
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'HISTORY', @ChangeTime = 'At', @Type1 = 'Phone', @Map = 'Phone = City', @Type3 = 'Old = Phone';
--! In a feed or a history Phone must be Type 2
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @EndTime = 'Till';
--! @EndTime needs @SourceKind = 'FEED' or 'HISTORY'
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Sequence = 'Missing';
--! @Sequence.*Missing
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @KeepWhenNull = 'Id';
--! @KeepWhenNull: Id is a key
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @KeepWhenNull = 'Phone';
--! @KeepWhenNull.*Phone
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @DeleteScope = 'City';
--! @DeleteScope is for a snapshot with @Deletes
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @SourceKind = 'FEED', @ChangeTime = 'At', @Deletes = 'CLOSE', @EndTime = 'Till', @DeleteScope = 'City';
--! @DeleteScope is for a snapshot
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @DeleteScope = 'City', @Watermark = 'At';
--! @DeleteScope and @Watermark exclude each other
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Deletes = 'CLOSE', @DeleteScope = 'Up';
--! @DeleteScope.*Up
GO
-- Parents.
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above';
--! not of the form column = Dimension
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)';
--! @Follows.*Above
GO
EXEC scd.DefineDimension 'Above', 'Above', 'Src', @BusinessKey = 'Id', @Type2 = 'City', @ValidFrom = 'Starts',
    @ValidTo = 'Ends';
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)';
--! Above has no @SurrogateKey for UpKey to hold
GO
EXEC scd.DropDimension 'Above';
EXEC scd.DefineDimension 'Above', 'Above', 'Src', 'SK', 'Id', @Type2 = 'City',
    @CurrentFlag = 'IsCurrent';
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)';
--! Above has no @ValidFrom to tell when
GO
EXEC scd.DropDimension 'Above';
EXEC scd.DefineDimension 'Above', 'Above', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends';
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)', @Clock = 'UTC';
--! Above keeps its times in another zone
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'Phone = Above(Up)';
--! Phone is varchar\(9\), and the surrogate key of Above is int
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up, City)';
--! one source column for each of Id
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Missing)';
--! @Follows.*Missing
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)', @Map = 'UpKey = Up';
--! UpKey is filled by @Follows
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)', @Deletes = 'CLOSE', @DeleteScope = 'UpKey';
--! UpKey is filled by @Follows
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)', @Type1 = 'UpKey';
--! UpKey
GO
EXEC scd.DefineDimension 'Shop', 'Texts', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Map = 'SK = CONCAT(Id, City)', @Follows = 'UpKey = Above(Up)';
--! @Follows adds rows that have no source row
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Above(Up)';
GO
EXEC scd.DefineDimension 'Above', 'Above', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'Starts', @ValidTo = 'Ends',
    @Follows = 'UpKey = Shop(Up)';
--! Shop already follows Above, so neither could be loaded first
GO
EXEC scd.DropDimension 'Above';
--! Shop follows Above. Drop it first
GO
-- Expressions for facts and the calendar.
CREATE TABLE dbo.Sales (Id int, Sold date, ShopKey int);
CREATE TABLE dbo.Calendar (RowNo int IDENTITY(1,1), FullDate date, Label varchar(20) NOT NULL);
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', '(SELECT MAX(Id) FROM dbo.Src)', 'Sold';
--! @FactBusinessKey.*may not hold a query
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'ISNULL(Id, ShopKey)', 'Sold';
--! ShopKey is also @FactKey
GO
EXEC scd.AssignFactKeys 'Shop', 'Sales', 'ShopKey', 'ISNULL(Id, 0), Id', 'Sold';
--! one column for each of Id
GO
EXEC scd.LoadDimDate 'Calendar', '2026-01-01', '2026-01-02';
--! Label .* needs a default, NULL or @Map
GO
EXEC scd.LoadDimDate 'Calendar', '2026-01-01', '2026-01-02', @Map = 'Label = ''a'', Label = ''b''';
--! Label is mapped twice
GO
EXEC scd.LoadDimDate 'Calendar', '2026-01-01', '2026-01-02', @Map = 'Label = ''a'', RowNo = 1';
--! RowNo is filled by the warehouse
GO
EXEC scd.LoadDimDate 'Calendar', '2026-01-01', '2026-01-02', @Map = 'Label = ''a'', Missing = 1';
--! @Map.*Missing
