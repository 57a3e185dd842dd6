-- Run this on SQL Server, after install.sql.
IF OBJECT_ID(N'dbo.UpdateDimProduct') IS NULL EXEC (N'CREATE PROCEDURE dbo.UpdateDimProduct AS RETURN 1');
GO
ALTER PROCEDURE dbo.UpdateDimProduct AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimProduct', @Output = 'NONE';
GO
