CREATE TABLE dbo.Stage (ShopNo int NOT NULL, Name varchar(50), City varchar(50), Modified datetime2(0));
CREATE TABLE dbo.DimShop (ShopKey int IDENTITY(1,1) NOT NULL, ShopNo int NOT NULL, Name varchar(50), City varchar(50),
    ValidFrom datetime2(0) NOT NULL, ValidTo datetime2(0), IsInferred bit);
CREATE TABLE dbo.Sales (ShopNo int, SoldAt datetime2(0), ShopKey int);
INSERT INTO dbo.Sales VALUES (1, '2026-01-05', NULL), (9, '2026-01-05', NULL);
INSERT INTO dbo.Stage VALUES (1, 'North', 'Oslo', '2026-01-01'), (2, 'Alp', 'Bern', '2026-01-01'),
    (3, 'Amber', 'Riga', '2026-01-01');

EXEC scd.DefineDimension @Dimension = 'Shop', @Target = 'dbo.DimShop', @Source = 'dbo.Stage',
    @SurrogateKey = 'ShopKey', @BusinessKey = 'ShopNo',
    @Type1 = 'Name', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo',
    @InferredFlag = 'IsInferred'

EXEC scd.LoadShop @AsOf = '2026-01-02'

-- Recorded:
EXEC scd.LoadUnknownMember @Dimension = 'Shop'

-- Recorded:
EXEC scd.AssignFactKeys @Dimension = 'Shop', @Fact = 'dbo.Sales', @FactKey = 'ShopKey', @FactBusinessKey = 'ShopNo',
    @FactTime = 'SoldAt', @InferMembers = 'Y'
