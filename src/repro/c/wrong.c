static int wrong;
