-- The pipeline's three steps. Run this on SQL Server, after install.sql.
CREATE OR ALTER PROCEDURE dbo.load_dim_date @RunID nvarchar(250) = NULL, @TaskID nvarchar(250) = NULL AS
SET NOCOUNT ON;
EXEC scd.LoadDimDate @RunID = @RunID, @TaskID = @TaskID,
    @AfterLoad = N'IF @TaskID IS NOT NULL
                       EXEC audit.usp_LogStep @DagRunID = @RunID, @TaskID = @TaskID,
                           @RowsInserted = @RowsInserted, @Note = @Message';
GO
CREATE OR ALTER PROCEDURE dbo.load_dim_customer_scd2 @RunID nvarchar(250) = NULL, @TaskID nvarchar(250) = NULL AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimCustomer', @RunID = @RunID, @TaskID = @TaskID;
GO
CREATE OR ALTER PROCEDURE dbo.deploy_unknown_member AS
SET NOCOUNT ON;
EXEC scd.LoadUnknownMember @Dimension = 'DimCustomer', @Values = N'State = ''NA'', Zip = ''00000''',
    @Show = 'CustomerKey, CustomerAlternateKey, FullName, City, State';
GO
