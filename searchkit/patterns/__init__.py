"""Pattern databases for any problem: exact distances in a smaller one."""
