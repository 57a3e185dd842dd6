-- The definition once PaymentType has been added to the table. Run it through the gateway.
EXEC scd.DefineDimension @Dimension = 'DimCustomer', @Target = 'dbo.DimCustomer', @Source = 'dbo.StageCustomer',
    @SurrogateKey = 'SK', @BusinessKey = 'Customer', @Type2 = 'Tariff, Meter, PaymentType',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @EndDate = 'INCLUSIVE', @OpenEnd = '9999-12-31';
