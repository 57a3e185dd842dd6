-- Run this on SQL Server, after install.sql.
CREATE OR ALTER PROCEDURE dbo.UpdateDimProduct AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimProduct', @Output = 'NONE';
GO
