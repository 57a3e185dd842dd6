-- Dates, flag and hash in a control table; the source holds only new and changed rows. Run it through the gateway.
EXEC scd.DefineDimension @Dimension = 'DimProduct',
    @Target = 'dbo.dimProduct', @Source = 'dbo.temp_dimProduct', @ControlTable = 'dbo.MDCR_dimProduct',
    @SurrogateKey = 'ProductKey', @BusinessKey = 'ProductNaturalKey', @Type2 = 'ProductName, ProductType',
    @Computed = 'RowHash = HASHBYTES(''MD5'', CONCAT(ProductName, ''|'', ProductType))',
    @ValidFrom = 'EffectiveDate', @ValidTo = 'ExpirationDate', @EndDate = 'INCLUSIVE', @CurrentFlag = 'MostRecent',
    @DropIn = 'dbo.UpdateDimProduct';
