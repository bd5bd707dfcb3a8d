<?xml version="1.0" encoding="utf-8"?>
<!-- Caliber wrote this file once; it is yours to replace. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp"
    android:height="48dp"
    android:viewportWidth="16"
    android:viewportHeight="16">
    <path
        android:fillColor="#C9D8B6"
        android:pathData="M8,0a8,8 0,1 0,0 16a8,8 0,1 0,0 -16z" />
    <path
        android:fillColor="#26322B"
        android:pathData="M6,4h4v1h-4zM5,5h1v1h-1zM10,5h1v1h-1zM4,6h1v4h-1zM11,6h1v4h-1zM6,7h1v1h-1zM9,7h1v1h-1zM7,9h2v1h-2zM5,10h1v1h-1zM10,10h1v1h-1zM6,11h4v1h-4z" />
</vector>
