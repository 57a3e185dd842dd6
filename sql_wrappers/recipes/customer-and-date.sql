-- Type 1 names beside Type 2 addresses, dated by the source, with an audit trail. Run it through the gateway.
-- The hash is of the source's columns, before the state's name is cut, so that the old script still agrees with it.
-- CONCAT_WS needs SQL Server 2017.
EXEC scd.DefineDimension @Dimension = 'DimCustomer', @Noun = 'customer',
    @Target = 'Dimension.Customer', @Source = 'stg.Customer',
    @SurrogateKey = 'CustomerKey', @BusinessKey = 'CustomerAlternateKey',
    @Type1 = 'FirstName, LastName, FullName', @Type2 = 'City, State, Statename, Zip',
    @Untracked = 'RowHash, LoadBatchID',
    @Map = N'CustomerAlternateKey = CustomerID,
             FullName = CONCAT(FirstName, N'' '', LastName),
             State = StateCode, Statename = LEFT(StateName, 20), Zip = PostalCode,
             RowHash = HASHBYTES(''SHA2_256'', CONCAT_WS(N''|'', City, StateCode, StateName, PostalCode)),
             LoadBatchID = (SELECT b.BatchID FROM audit.BatchRun AS b WHERE b.DagRunID = @RunID)',
    @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo', @CurrentFlag = 'IsCurrent',
    @ChangeTime = 'SourceModifiedDate', @FirstValidFrom = '1900-01-01',
    @AfterLoad = N'IF @TaskID IS NOT NULL
                       EXEC audit.usp_LogStep @DagRunID = @RunID, @TaskID = @TaskID, @RowsRead = @RowsRead,
                           @RowsInserted = @RowsInserted, @RowsUpdated = @RowsUpdated, @Note = @Message';
