-- Run this on SQL Server, after install.sql.
CREATE OR ALTER PROCEDURE dbo.InitialisePaymentType AS
SET NOCOUNT ON;
EXEC scd.BackfillAttribute @Dimension = 'DimCustomer', @Columns = 'PaymentType',
    @Source = 'dbo.PaymentHistory', @ChangeTime = 'Since';
GO
