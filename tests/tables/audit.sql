-- The audit trail of the customer-and-date recipe.
CREATE SCHEMA audit
GO
CREATE TABLE audit.BatchRun (BatchID int IDENTITY(1,1) PRIMARY KEY, DagRunID nvarchar(250) NOT NULL);
CREATE TABLE audit.StepLog (
    StepID int IDENTITY(1,1) PRIMARY KEY, BatchID int, TaskID nvarchar(250) NOT NULL,
    RowsRead int, RowsInserted int, RowsUpdated int, Note nvarchar(400));
GO
CREATE PROCEDURE audit.usp_LogStep
    @DagRunID nvarchar(250), @TaskID nvarchar(250),
    @RowsRead int = NULL, @RowsInserted int = NULL, @RowsUpdated int = NULL, @Note nvarchar(400) = NULL
AS
DECLARE @batch int = (SELECT b.BatchID FROM audit.BatchRun AS b WHERE b.DagRunID = @DagRunID);
INSERT INTO audit.StepLog (BatchID, TaskID, RowsRead, RowsInserted, RowsUpdated, Note)
SELECT @batch, @TaskID, @RowsRead, @RowsInserted, @RowsUpdated, @Note;
