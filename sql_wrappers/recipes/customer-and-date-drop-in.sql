-- The pipeline's three steps. Run this on SQL Server, after install.sql.
IF OBJECT_ID(N'dbo.load_dim_date') IS NULL EXEC (N'CREATE PROCEDURE dbo.load_dim_date AS RETURN 1');
GO
ALTER PROCEDURE dbo.load_dim_date @RunID nvarchar(250) = NULL, @TaskID nvarchar(250) = NULL AS
SET NOCOUNT ON;
EXEC scd.LoadDimDate @RunID = @RunID, @TaskID = @TaskID,
    @AfterLoad = N'IF @TaskID IS NOT NULL
                       EXEC audit.usp_LogStep @DagRunID = @RunID, @TaskID = @TaskID,
                           @RowsInserted = @RowsInserted, @Note = @Message';
GO
IF OBJECT_ID(N'dbo.load_dim_customer_scd2') IS NULL EXEC (N'CREATE PROCEDURE dbo.load_dim_customer_scd2 AS RETURN 1');
GO
ALTER PROCEDURE dbo.load_dim_customer_scd2 @RunID nvarchar(250) = NULL, @TaskID nvarchar(250) = NULL AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimCustomer', @RunID = @RunID, @TaskID = @TaskID;
GO
IF OBJECT_ID(N'dbo.deploy_unknown_member') IS NULL EXEC (N'CREATE PROCEDURE dbo.deploy_unknown_member AS RETURN 1');
GO
ALTER PROCEDURE dbo.deploy_unknown_member AS
SET NOCOUNT ON;
EXEC scd.LoadUnknownMember @Dimension = 'DimCustomer', @Values = N'State = ''NA'', Zip = ''00000''',
    @Show = 'CustomerKey, CustomerAlternateKey, FullName, City, State';
GO
