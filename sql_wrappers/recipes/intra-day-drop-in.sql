-- Run this on SQL Server, after install.sql.
IF OBJECT_ID(N'dbo.LoadDimCustomer') IS NULL EXEC (N'CREATE PROCEDURE dbo.LoadDimCustomer AS RETURN 1');
GO
ALTER PROCEDURE dbo.LoadDimCustomer AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimCustomer', @Output = 'NONE';
GO
