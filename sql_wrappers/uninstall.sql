-- Removes what install.sql and scd.ScriptWrappers put into the scd schema, and this database's linked server. Run it in
-- that database as a sysadmin. Dimensions, definitions, the load log and the roles stay. So do drop-ins, which then fail.
SET NOCOUNT ON;
DECLARE @name sysname, @statement nvarchar(400);

WHILE 1 = 1
BEGIN
    SET @name = (SELECT MIN(p.name) FROM sys.procedures AS p JOIN sys.sql_modules AS m ON m.object_id = p.object_id
                 WHERE p.schema_id = SCHEMA_ID('scd')
                   AND (m.definition LIKE N'%scd.FindGateway%' OR m.definition LIKE N'%scd.RefuseTransaction%'));
    IF @name IS NULL BREAK;
    SET @statement = N'DROP PROCEDURE scd.' + QUOTENAME(@name);
    EXEC (@statement);
    IF @@ERROR <> 0 RETURN;
END;

SET @name = (SELECT MIN(name) FROM sys.servers WHERE name LIKE N'SCD[_]GATEWAY%' AND catalog = DB_NAME());
IF @name IS NOT NULL
    EXEC sp_dropserver @server = @name, @droplogins = 'droplogins';
GO
