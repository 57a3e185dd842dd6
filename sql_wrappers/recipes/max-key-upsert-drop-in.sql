-- Run this on SQL Server, after install.sql.
IF OBJECT_ID(N'dbo.UpsertDimCustomer') IS NULL EXEC (N'CREATE PROCEDURE dbo.UpsertDimCustomer AS RETURN 1');
GO
ALTER PROCEDURE dbo.UpsertDimCustomer AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimCustomer', @Output = 'NONE';
GO
