-- Under IMPLICIT_TRANSACTIONS, a call that writes leaves its transaction for the caller to end.
CREATE TABLE dbo.Src (Id int, City nvarchar(20));
CREATE TABLE dbo.Dim (SK int IDENTITY(1,1) PRIMARY KEY, Id int NOT NULL, City nvarchar(20), ValidFrom date NOT NULL, ValidTo date);
INSERT INTO dbo.Src VALUES (1, N'Oslo');
GO
EXEC scd.DefineDimension 'Shop', 'Dim', 'Src', 'SK', 'Id', @Type2 = 'City', @ValidFrom = 'ValidFrom', @ValidTo = 'ValidTo';
GO
SET IMPLICIT_TRANSACTIONS ON;
GO
-- A preview, a call that only reads and a failure leave none.
EXEC scd.LoadShop @Execute = 'N';
EXEC scd.ShowLoads;
EXEC scd.CheckDimension 'Shop';
GO
EXEC scd.LoadShop @AsOf = '2999-01-01';
--! @AllowFuture
GO
SELECT @@TRANCOUNT AS depth;
--> depth
--> 0
GO
EXEC scd.LoadShop @AsOf = '2026-01-01', @Output = 'NONE';
SELECT @@TRANCOUNT AS depth;
--> depth
--> 1
GO
IF @@TRANCOUNT > 0 ROLLBACK TRAN
GO
IF @@TRANCOUNT > 0 ROLLBACK TRAN
GO
EXEC scd.LoadShop @AsOf = '2026-01-02';
--> new_members|new_versions|expired_versions|type1_updates|member_rows|current_rows
--> 1|0|0|0|1|1
GO
-- Inside that transaction, a preview and a failure leave the load before them.
EXEC scd.LoadShop @Execute = 'N';
GO
EXEC scd.LoadShop @AsOf = '2999-01-01';
--! @AllowFuture
GO
SET IMPLICIT_TRANSACTIONS OFF IF @@TRANCOUNT > 0 COMMIT TRAN
GO
SELECT ValidFrom, @@TRANCOUNT AS depth FROM dbo.Dim;
--> ValidFrom|depth
--> 2026-01-02|0
