-- Versions start the day before the load, and a day's last value wins. Run it through the gateway.
EXEC scd.DefineDimension @Dimension = 'DimCustomer', @Target = 'dbo.DimCustomer', @Source = 'dbo.StageCustomer',
    @SurrogateKey = 'SK_Customer', @BusinessKey = 'CustomerName', @Type1 = 'Email', @Type2 = 'Location',
    @Computed = 'Hash_SCD1 = HASHBYTES(''SHA2_256'', Email), Hash_SCD2 = HASHBYTES(''SHA2_256'', Location)',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @EndDate = 'INCLUSIVE', @LagDays = 1,
    @DropIn = 'dbo.LoadDimCustomer';
