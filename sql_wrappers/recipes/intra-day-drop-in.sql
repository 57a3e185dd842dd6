-- Run this on SQL Server, after install.sql.
CREATE OR ALTER PROCEDURE dbo.LoadDimCustomer AS
SET NOCOUNT ON;
EXEC scd.LoadDimension @Dimension = 'DimCustomer', @Output = 'NONE';
GO
