-- No IDENTITY and no flag: keys continue from the highest. Run it through the gateway.
EXEC scd.DefineDimension @Dimension = 'DimCustomer', @Target = 'dbo.Dim_Customer', @Source = 'stg.Customer',
    @SurrogateKey = 'CustomerKey', @BusinessKey = 'CustomerID', @Type2 = 'City', @Untracked = 'Fullname',
    @ValidFrom = 'FromDate', @ValidTo = 'ToDate', @DropIn = 'dbo.UpsertDimCustomer';
