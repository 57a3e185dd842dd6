-- Run this on SQL Server, after install.sql.
IF OBJECT_ID(N'dbo.InitialisePaymentType') IS NULL EXEC (N'CREATE PROCEDURE dbo.InitialisePaymentType AS RETURN 1');
GO
ALTER PROCEDURE dbo.InitialisePaymentType AS
SET NOCOUNT ON;
EXEC scd.BackfillAttribute @Dimension = 'DimCustomer', @Columns = 'PaymentType',
    @Source = 'dbo.PaymentHistory', @ChangeTime = 'Since';
GO
